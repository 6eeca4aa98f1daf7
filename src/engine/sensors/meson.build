engine_sources += files(
  'amdgpu.c',
  'cpu-clock.c',
  'edac.c',
  'hwmon.c',
  'nvidia-sensors.c',
  'sensors.c',
  'watch.c',
)
