cli_sources = files(
  'interrupt.c',
  'list.c',
  'main.c',
  'marks.c',
  'measure.c',
  'operands.c',
  'output.c',
  'reading.c',
  'request.c',
  'show.c',
  'wakefulness.c',
)
