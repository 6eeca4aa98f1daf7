engine_sources += files(
  'fault.c',
  'gpu-memory.c',
  'live-sensors.c',
  'patterns.c',
  'ram-memory.c',
  'ram-steps.c',
  'soak.c',
  'tester.c',
  'throughput.c',
)
