<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/memscope/Memscope">
    <file compressed="true">references/h100-latency.json</file>
    <file compressed="true">references/h100-read.json</file>
    <file compressed="true">references/h200-latency.json</file>
    <file compressed="true">references/h200-read.json</file>
    <file compressed="true">references/xeon-latency.json</file>
    <file compressed="true">references/xeon-read.json</file>
    <file compressed="true">references/zen5-latency.json</file>
    <file compressed="true">references/zen5-read.json</file>
  </gresource>
  <gresource prefix="/org/memscope/Memscope/icons/scalable/apps">
    <file alias="org.memscope.Memscope.svg">icons/org.memscope.Memscope.svg</file>
  </gresource>
</gresources>
