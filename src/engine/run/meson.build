engine_sources += files(
  'checkpoint.c',
  'child.c',
  'ensemble.c',
  'job.c',
  'marks.c',
  'remote.c',
  'sizes.c',
  'sweep.c',
  'trust.c',
)
