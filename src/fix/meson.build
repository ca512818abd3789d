library_sources += files(
  'batch.c',
  'declarations.c',
  'fix.c',
  'graphs.c',
  'imports.c',
  'ir_version.c',
  'mending.c',
  'sizes.c',
  'types.c',
  'unused.c',
)
