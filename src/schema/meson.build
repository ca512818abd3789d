library_sources += files(
  'builtin.c',
  'custom.c',
  'describe.c',
  'read_attributes.c',
  'read_operator.c',
  'reader.c',
  'registry.c',
  'schema.c',
  'schema_file.c',
  'schema_json.c',
  'shape_inputs.c',
  'type_set.c',
)
