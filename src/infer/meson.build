library_sources += files(
  'calls.c',
  'declarations.c',
  'given_sizes.c',
  'graph.c',
  'infer.c',
  'negatives.c',
  'node.c',
  'plain.c',
  'symbols.c',
)
