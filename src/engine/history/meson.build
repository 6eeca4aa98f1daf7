engine_sources += files(
  'catalog.c',
  'store.c',
  'unfinished.c',
)
