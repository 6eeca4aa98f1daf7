engine_sources += files(
  'built-in.c',
  'overview.c',
  'picking.c',
  'result.c',
  'rounds.c',
  'suite-file.c',
  'suite-run.c',
  'suite.c',
)
