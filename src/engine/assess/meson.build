engine_sources += files(
  'outcome.c',
)
