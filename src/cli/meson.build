cli_sources = files(
  'interrupt.c',
  'list.c',
  'main.c',
  'marks.c',
  'measure.c',
  'output.c',
  'reading.c',
  'request.c',
  'wakefulness.c',
)
