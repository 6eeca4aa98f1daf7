engine_sources += files(
  'built-in.c',
  'machines.c',
  'overview.c',
  'picking.c',
  'result.c',
  'rounds.c',
  'run-words.c',
  'suite-file.c',
  'suite-run.c',
  'suite.c',
)
