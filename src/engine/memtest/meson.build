engine_sources += files(
  'gpu-memory.c',
  'live-sensors.c',
  'options.c',
  'patterns.c',
  'ram-memory.c',
  'ram-steps.c',
  'soak.c',
  'throughput.c',
)
