library_sources += files(
  'changes.c',
  'digests.c',
  'functions.c',
  'interface.c',
  'match.c',
  'metadata.c',
  'nodes.c',
  'outline.c',
  'sizes.c',
)
