engine_sources += files(
  'arena.c',
  'buffer.c',
  'chain.c',
  'pair-schedule.c',
  'rig.c',
  'sampler.c',
  'setup.c',
  'stream.c',
  'team.c',
)
