library_sources += files(
  'arena.c',
  'hash.c',
  'heap.c',
  'map.c',
  'names.c',
  'sha1.c',
  'suggest.c',
  'text.c',
  'utf8.c',
)
