test_environment = {
  'G_DEBUG': 'fatal-warnings',
  'G_SLICE': 'always-malloc',
  'LC_ALL': 'C.UTF-8',
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

test(
  'kernels',
  executable('check-kernels', 'kernels/check-kernels.c', dependencies: kernels_dep),
  protocol: 'tap',
  timeout: 600,
)

test(
  'verifiers',
  executable('check-verifiers', 'kernels/check-verifiers.c', dependencies: kernels_dep),
  protocol: 'tap',
  timeout: 600,
)

if host_machine.cpu_family() == 'x86_64'
  test(
    'accesses',
    executable('check-accesses', 'kernels/check-accesses.c', dependencies: kernels_dep),
    protocol: 'tap',
    timeout: 600,
  )
endif

foreach name : ['chain', 'cpu-groups', 'device-chain', 'files', 'in-flight', 'job', 'levels', 'memory', 'merging', 'no-gpu', 'options', 'pair-schedule', 'peaks', 'plot', 'plot-curves', 'plot-names', 'refresh', 'rounds', 'steps', 'sweep', 'text', 'topology', 'trust']
  test(
    name,
    executable('test-' + name, 'unit' / name + '.c', dependencies: export_dep),
    env: test_environment,
    protocol: 'tap',
    timeout: 600,
  )
endforeach

simulation = declare_dependency(
  link_whole: static_library('simulation', 'unit/simulation.c', dependencies: engine_dep),
  link_args: ['-Wl,--wrap=clock_gettime,--wrap=g_usleep',
              '-Wl,--wrap=ms_buffer_map,--wrap=ms_memory_available_bytes,--wrap=ms_verifier_best'],
  dependencies: engine_dep,
)

foreach name : ['reach', 'soak', 'stress']
  test(
    name,
    executable('test-' + name, 'unit' / name + '.c', dependencies: simulation),
    env: test_environment + {'MEMSCOPE_IGNORE_SENSORS': '1'},
    protocol: 'tap',
    timeout: 600,
  )
endforeach

shared_module(
  'faulty-driver',
  'opencl/faulty-driver.c',
  dependencies: [dependency('OpenCL').partial_dependency(compile_args: true), dependency('dl')],
  override_options: ['b_sanitize=none'],
)

shared_module(
  'faulty-vulkan',
  'vulkan/faulty-driver.c',
  dependencies: [dependency('vulkan').partial_dependency(compile_args: true), dependency('dl')],
  override_options: ['b_sanitize=none'],
)

shared_module(
  'heap-probe',
  'window/heap-probe.c',
  dependencies: dependency('glib-2.0', include_type: 'system'),
  override_options: ['b_sanitize=none'],
)

shared_module('bus-error', 'programs/bus-error.c', override_options: ['b_sanitize=none'])

shared_module('coarse-clock', 'programs/coarse-clock.c', override_options: ['b_sanitize=none'])

shared_module('counting-clock', 'programs/counting-clock.c', override_options: ['b_sanitize=none'])

shared_module('mock-amdgpu', 'programs/mock-amdgpu.c', override_options: ['b_sanitize=none'])

shared_library(
  'nvidia-ml',
  'programs/mock-nvml.c',
  soversion: '1',
  override_options: ['b_sanitize=none'],
)

# Every build compiles the targets, for the warnings and the linter. tests/programs/test_fuzz.py
# makes the one build that links them.
foreach name : ['readers', 'spd']
  fuzz_target = static_library('fuzz-target-' + name, 'fuzz' / name + '.c', dependencies: engine_dep)
  if get_option('c_args').contains('-fsanitize=fuzzer-no-link')
    executable(
      'fuzz-' + name,
      link_whole: fuzz_target,
      link_args: '-fsanitize=fuzzer',
      dependencies: engine_dep,
    )
  endif
endforeach

if get_option('gui')
  subdir('ui')
endif

subdir('extended')
