engine_sources += files(
  'buffer.c',
  'chain.c',
  'chaser.c',
  'kernel-stream.c',
  'pair-schedule.c',
  'rig.c',
  'sampler.c',
  'setup.c',
  'stream.c',
  'team.c',
)
