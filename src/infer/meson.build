library_sources += files(
  'calls.c',
  'declarations.c',
  'graph.c',
  'infer.c',
  'node.c',
  'settings.c',
  'symbols.c',
)
