export_sources = files(
  'charts.c',
  'comparison-data.c',
  'export.c',
  'file-stem.c',
  'fleet-data.c',
  'html.c',
  'junit.c',
  'limits-text.c',
  'markdown.c',
  'prometheus.c',
  'side-by-side.c',
  'sparing.c',
)

export_lib = static_library('export', export_sources, dependencies: plot_dep)
export_dep = declare_dependency(link_with: export_lib, dependencies: plot_dep)
