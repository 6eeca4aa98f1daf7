plot_deps = [
  engine_dep,
  dependency('pangocairo', include_type: 'system'),
  dependency('cairo-pdf', include_type: 'system'),
  dependency('cairo-svg', include_type: 'system'),
]

plot_sources = files(
  'axes.c',
  'bars.c',
  'brief.c',
  'canvas.c',
  'card.c',
  'chart-words.c',
  'charts.c',
  'curve-names.c',
  'curves.c',
  'legend.c',
  'level-labels.c',
  'matrix.c',
  'picture-options.c',
  'picture.c',
  'plot.c',
  'ranking.c',
  'readout.c',
  'remarks.c',
  'scale.c',
  'spread.c',
  'theme.c',
  'timeline.c',
  'values.c',
  'verdict-panel.c',
)

plot_lib = static_library('plot', plot_sources, dependencies: plot_deps)
plot_dep = declare_dependency(link_with: plot_lib, dependencies: plot_deps)
