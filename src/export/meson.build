export_sources = files(
  'comparison-data.c',
  'export-comparison.c',
  'export-fleet.c',
  'export-runs.c',
  'export.c',
  'file-stem.c',
  'fleet-data.c',
  'html-plots.c',
  'html-style.c',
  'report-html.c',
  'report-markdown.c',
)

export_lib = static_library('export', export_sources, dependencies: plot_dep)
export_dep = declare_dependency(link_with: export_lib, dependencies: plot_dep)
