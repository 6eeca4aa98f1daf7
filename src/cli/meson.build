cli_sources = files(
  'interrupt.c',
  'list.c',
  'main.c',
  'measure.c',
  'output.c',
  'reading.c',
  'request.c',
  'wakefulness.c',
)
