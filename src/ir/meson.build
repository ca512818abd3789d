library_sources += files(
  'declaration_text.c',
  'element.c',
  'node.c',
  'place.c',
  'tensor.c',
  'type.c',
  'type_text.c',
  'value_table.c',
)
