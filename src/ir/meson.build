library_sources += files(
  'element.c',
  'node.c',
  'place.c',
  'tensor.c',
  'type.c',
  'type_text.c',
)
