library_sources += files(
  'builtin.c',
  'registry.c',
  'schema.c',
  'type_set.c',
)
