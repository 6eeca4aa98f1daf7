engine_sources += files(
  'store.c',
  'unfinished.c',
)
