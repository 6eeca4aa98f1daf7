source_root = include_directories('.')

config = configuration_data()
config.set_quoted('MS_APP_ID', app_id)
config.set_quoted('MS_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

subdir('kernels')
subdir('engine')
subdir('plot')
subdir('export')
subdir('cli')

# Both programs are built here, side by side, as they are when installed.
cli = executable('memscope-cli', cli_sources, dependencies: export_dep, install: true)

if get_option('gui')
  subdir('ui')
  gui = executable('memscope', ui_sources, ui_resources, dependencies: ui_deps, install: true)

  # Compiled beside the program too, so that it runs from the build folder.
  schema = files('../data' / app_id + '.gschema.xml')
  install_data(schema, install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
  custom_target(
    input: schema,
    output: 'gschemas.compiled',
    command: [
      find_program('glib-compile-schemas'),
      '--strict',
      '--targetdir=@OUTDIR@',
      meson.project_source_root() / 'data',
    ],
    build_by_default: true,
  )
endif
