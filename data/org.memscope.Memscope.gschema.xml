<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.memscope.Memscope" path="/org/memscope/Memscope/">
    <key name="window-width" type="i">
      <default>1200</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>780</default>
      <summary>Height of the window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="options" type="a{sv}">
      <default>{}</default>
      <summary>Options that differ from their defaults</summary>
      <description>By test, and under “picture” for exports, a dictionary of option names and values as in result files.</description>
    </key>
    <key name="chosen-tests" type="as">
      <default>[]</default>
      <summary>The test that each tab shows</summary>
    </key>
  </schema>
</schemalist>
