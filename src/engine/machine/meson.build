engine_sources += files(
  'conditions.c',
  'core-kinds.c',
  'facts.c',
  'memory.c',
  'modules/memory-bus.c',
  'modules/slots.c',
  'nvml.c',
  'topology.c',
)
