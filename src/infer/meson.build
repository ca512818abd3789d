library_sources += files(
  'calls.c',
  'declarations.c',
  'graph.c',
  'infer.c',
  'negatives.c',
  'node.c',
  'plain.c',
  'settings.c',
  'symbols.c',
)
