ui_deps = [
  plot_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

ui_sources = files(
  'application.c',
  'attention.c',
  'board-view.c',
  'compare-text.c',
  'compat.c',
  'export-window.c',
  'hardware-window.c',
  'help.c',
  'history-page.c',
  'history.c',
  'main.c',
  'offer-row.c',
  'opening.c',
  'options-panel.c',
  'overview-page.c',
  'plot-bar.c',
  'plot-view.c',
  'references.c',
  'results-view.c',
  'run-editor.c',
  'run-item.c',
  'run-queue.c',
  'run-row.c',
  'settings.c',
  'test-page.c',
  'value-table.c',
  'widgets.c',
  'window.c',
)

ui_resources = [
  gnome.compile_resources('resources', 'memscope.gresource.xml', c_name: 'ms_ui'),
  gnome.compile_resources(
    'data-resources',
    '../../data/data.gresource.xml',
    source_dir: '../../data',
    c_name: 'ms_data',
  ),
]
