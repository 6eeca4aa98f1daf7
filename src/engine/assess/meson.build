engine_sources += files(
  'advice.c',
  'assessment-data.c',
  'assessment.c',
  'figures.c',
  'peers.c',
  'shares.c',
  'verdict.c',
)
