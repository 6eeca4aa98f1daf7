ui_deps = [
  export_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

# The models need no display, so tests are built from them alone.
manual_sources = files('models/contents.c', 'models/manual.c')
ui_model_sources = manual_sources + files(
  'models/document.c',
  'models/history-entry.c',
  'models/history.c',
  'models/overlays.c',
  'models/plot-model.c',
  'models/run-item.c',
  'models/run-list.c',
  'models/run-queue.c',
  'models/sections.c',
  'models/settings.c',
  'models/suite-item.c',
  'models/value-cells.c',
)

ui_sources = ui_model_sources + files(
  'widgets/activity-bar.c',
  'widgets/columns.c',
  'widgets/controls.c',
  'widgets/grid-view.c',
  'widgets/headline.c',
  'widgets/options-panel.c',
  'widgets/plot-cards.c',
  'widgets/plot-view.c',
  'widgets/preview.c',
  'widgets/report-view.c',
  'widgets/result-list.c',
  'widgets/result-row.c',
  'widgets/side-by-side-view.c',
  'widgets/sidebar.c',
  'widgets/split.c',
  'widgets/spread-cards.c',
  'widgets/suite-chooser.c',
  'widgets/tone.c',
  'widgets/value-table.c',
  'dialogs/compat.c',
  'dialogs/export-window.c',
  'dialogs/fleet-window.c',
  'dialogs/help.c',
  'dialogs/report-window.c',
  'dialogs/run-editor.c',
  'dialogs/share-window.c',
  'dialogs/table-question.c',
  'pages/hardware-page.c',
  'pages/page.c',
  'pages/gpu-tuning-view.c',
  'pages/ram-tuning-view.c',
  'pages/results-page.c',
  'pages/run-list-view.c',
  'pages/run-view.c',
  'pages/suite-page.c',
  'pages/suite-view.c',
  'pages/test-page.c',
  'pages/welcome-page.c',
  'app/main.c',
  'app/opening.c',
  'app/reports.c',
  'app/saving.c',
  'app/window-actions.c',
  'app/window.c',
)

manual_resource = gnome.compile_resources(
  'manual-resources',
  '../../data/manual.gresource.xml',
  source_dir: '../../docs',
  c_name: 'ms_manual',
)

ui_resources = [
  gnome.compile_resources('resources', 'memscope.gresource.xml', c_name: 'ms_ui'),
  gnome.compile_resources(
    'data-resources',
    '../../data/data.gresource.xml',
    source_dir: '../../data',
    c_name: 'ms_data',
  ),
  manual_resource,
]
