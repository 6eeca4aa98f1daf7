engine_deps = [
  kernels_dep,
  cc.find_library('m'),
  dependency('threads'),
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('hwloc', version: '>= 2.4', include_type: 'system'),
]

engine_sources = files(
  'base/dict.c',
  'base/error.c',
  'base/file.c',
  'base/grid.c',
  'base/index-list.c',
  'base/statistics.c',
  'base/text.c',
  'base/units.c',
  'cpu/bandwidth.c',
  'cpu/buffer.c',
  'cpu/chain.c',
  'cpu/fetch.c',
  'cpu/latency.c',
  'cpu/rig.c',
  'cpu/sampler.c',
  'cpu/stream.c',
  'cpu/team.c',
  'job.c',
  'machine/facts.c',
  'machine/memory.c',
  'machine/topology.c',
  'option.c',
  'options.c',
  'results/csv-write.c',
  'results/json-write.c',
  'results/run.c',
  'results/table.c',
  'sizes.c',
  'sweep.c',
  'test.c',
)

engine_lib = static_library('engine', engine_sources, dependencies: engine_deps)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
