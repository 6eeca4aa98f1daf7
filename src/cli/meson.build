cli_sources = files(
  'devices.c',
  'flags.c',
  'interrupt.c',
  'list.c',
  'live.c',
  'main.c',
  'output.c',
  'run.c',
  'worker.c',
)
