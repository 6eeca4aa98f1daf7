engine_sources += files(
  'assessment-data.c',
  'assessment.c',
  'faults.c',
  'figures.c',
  'peers.c',
  'shares.c',
  'siblings.c',
  'verdict.c',
)
