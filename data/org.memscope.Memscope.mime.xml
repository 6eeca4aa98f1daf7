<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-memscope+json">
    <comment>Memscope result</comment>
    <comment xml:lang="de">Memscope-Ergebnis</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="org.memscope.Memscope"/>
    <!-- Weighed below plain JSON, so that only the contents can make a file ours. -->
    <glob pattern="*.json" weight="40"/>
    <magic priority="80">
      <match type="string" offset="0:16" value="&quot;format&quot;">
        <match type="string" offset="9:28" value="&quot;memscope&quot;"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
