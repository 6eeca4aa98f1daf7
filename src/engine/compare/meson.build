engine_sources += files(
  'before-after.c',
  'changes.c',
  'comparison.c',
  'differences.c',
  'fleet/fleet.c',
  'fleet/node.c',
  'fleet/usual-hardware.c',
  'level-changes.c',
  'machine-changes.c',
  'pairing.c',
  'regressions.c',
  'summary-changes.c',
)
