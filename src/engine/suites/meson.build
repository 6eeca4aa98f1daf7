engine_sources += files(
  'built-in.c',
  'check.c',
  'overview.c',
  'repeat.c',
  'result.c',
  'review.c',
  'suite-file.c',
  'suite-line.c',
  'suite-run.c',
  'suite.c',
)
