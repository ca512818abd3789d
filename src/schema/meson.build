library_sources += files(
  'builtin.c',
  'custom.c',
  'describe.c',
  'registry.c',
  'schema.c',
  'schema_file.c',
  'schema_from_json.c',
  'schema_to_json.c',
  'type_set.c',
)
