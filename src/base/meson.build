library_sources += files(
  'arena.c',
  'hash.c',
  'heap.c',
  'json_file.c',
  'json_text.c',
  'map.c',
  'names.c',
  'pages.c',
  'sha1.c',
  'suggest.c',
  'text.c',
  'utf8.c',
)
