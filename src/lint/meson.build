library_sources += files(
  'constant_outputs.c',
  'deep.c',
  'interface.c',
  'lint.c',
  'linter.c',
  'metadata.c',
  'operators.c',
  'scan.c',
  'stored_tensors.c',
  'unused.c',
)
