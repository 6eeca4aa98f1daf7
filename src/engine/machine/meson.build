engine_sources += files(
  'conditions.c',
  'core-kinds.c',
  'facts.c',
  'memory.c',
  'modules/makers.c',
  'modules/memory-bus.c',
  'modules/slots.c',
  'modules/spd-decode.c',
  'modules/spd.c',
  'nvml.c',
  'topology.c',
)
