engine_deps = [
  kernels_dep,
  cc.find_library('m'),
  dependency('threads'),
  dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('jansson', version: '>= 2.14', include_type: 'system'),
  dependency('OpenCL', include_type: 'system'),
  # Only the headers; the loader is opened at run time.
  dependency('vulkan', version: '>= 1.2', include_type: 'system').partial_dependency(compile_args: true),
  dependency('hwloc', version: '>= 2.4', include_type: 'system'),
  dependency('gudev-1.0', include_type: 'system'),
  dependency('dl'),
]

engine_sources = []
subdir('base')
subdir('model')
subdir('machine')
subdir('sensors')
subdir('curves')
subdir('formats')
subdir('run')
subdir('cpu')
subdir('gpu')
subdir('memtest')
subdir('benchmarks')
subdir('suites')
subdir('assess')
subdir('compare')
subdir('history')
subdir('report')

opencl_sources = gnome.compile_resources(
  'opencl-sources',
  '../kernels/opencl/sources.gresource.xml',
  source_dir: '../kernels/opencl',
  c_name: 'ms_opencl',
)

engine_lib = static_library('engine', engine_sources, opencl_sources, vulkan_shaders, dependencies: engine_deps)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_deps)
