engine_sources += files(
  'dict.c',
  'file.c',
  'program.c',
  'quantity.c',
  'record.c',
  'statistics.c',
  'text.c',
  'wrap.c',
)
