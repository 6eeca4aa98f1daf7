# The command line with one more test. It has the same name, since it is its own worker.
executable(
  'memscope-cli',
  'extra-test.c',
  objects: cli.extract_all_objects(recursive: false),
  dependencies: export_dep,
  link_args: '-Wl,--wrap=ms_register_benchmarks',
)
