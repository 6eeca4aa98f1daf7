<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.memscope.Memscope" path="/org/memscope/Memscope/">
    <key name="window-width" type="i">
      <default>1280</default>
      <summary>Width of the window</summary>
    </key>
    <key name="window-height" type="i">
      <default>840</default>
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
    <key name="sidebar-shown" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown where there is room for it</summary>
    </key>
    <key name="pane-shown" type="b">
      <default>true</default>
      <summary>Whether a test’s options and curves are shown where there is room for them</summary>
    </key>
    <key name="trial-duration" type="s">
      <default>'10m'</default>
      <summary>How long a trial tests for errors, as it was typed</summary>
    </key>
    <key name="chosen-tests" type="as">
      <default>[]</default>
      <summary>Not used</summary>
      <description>Release 0.2.0 stores a test for each of its tabs here, and scripts may still set it.</description>
    </key>
  </schema>
</schemalist>
