engine_sources += files(
  'assessment-data.c',
  'assessment.c',
  'faults.c',
  'figure-keys.c',
  'figures.c',
  'fittings.c',
  'limits-file.c',
  'limits.c',
  'peers.c',
  'shares.c',
  'siblings.c',
  'verdict.c',
)
