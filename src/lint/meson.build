library_sources += files(
  'interface.c',
  'stored_tensors.c',
)
