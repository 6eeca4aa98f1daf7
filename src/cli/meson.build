cli_sources = files(
  'compare.c',
  'devices.c',
  'flags.c',
  'interrupt.c',
  'list.c',
  'live.c',
  'main.c',
  'output.c',
  'reading.c',
  'run.c',
  'show.c',
  'worker.c',
)
