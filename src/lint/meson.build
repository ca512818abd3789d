library_sources += files(
  'constant_outputs.c',
  'deep.c',
  'interface.c',
  'lint.c',
  'linter.c',
  'metadata.c',
  'pinned_dimensions.c',
  'scan.c',
  'stored_tensors.c',
  'training_mode.c',
  'unused.c',
)
