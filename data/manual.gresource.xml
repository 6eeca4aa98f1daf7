<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/memscope/Memscope/manual">
    <file compressed="true">README.md</file>
    <file compressed="true">command-line.md</file>
    <file compressed="true">core-tests.md</file>
    <file compressed="true">cpu-tests.md</file>
    <file compressed="true">development.md</file>
    <file compressed="true">file-format.md</file>
    <file compressed="true">fleets.md</file>
    <file compressed="true">gpu-drivers.md</file>
    <file compressed="true">gpu-link.md</file>
    <file compressed="true">gpu-tests.md</file>
    <file compressed="true">guides/accept-a-node.md</file>
    <file compressed="true">guides/before-and-after.md</file>
    <file compressed="true">guides/chart-for-an-article.md</file>
    <file compressed="true">guides/check-a-machine.md</file>
    <file compressed="true">guides/screen-a-fleet.md</file>
    <file compressed="true">guides/test-stability.md</file>
    <file compressed="true">guides/tune-ram-and-gpu.md</file>
    <file compressed="true">importing.md</file>
    <file compressed="true">installing.md</file>
    <file compressed="true">levels.md</file>
    <file compressed="true">limits.md</file>
    <file compressed="true">margins.md</file>
    <file compressed="true">memory-errors.md</file>
    <file compressed="true">modules.md</file>
    <file compressed="true">monitoring.md</file>
    <file compressed="true">performance.md</file>
    <file compressed="true">plots.md</file>
    <file compressed="true">reports.md</file>
    <file compressed="true">results.md</file>
    <file compressed="true">verdicts.md</file>
    <file compressed="true">sensors.md</file>
    <file compressed="true">suites.md</file>
    <file compressed="true">testing.md</file>
    <file compressed="true">window.md</file>
  </gresource>
</gresources>
