library_sources += files(
  'arena.c',
  'cache.c',
  'hash.c',
  'heap.c',
  'map.c',
  'names.c',
  'quantity.c',
  'sha1.c',
  'suggest.c',
  'text.c',
  'utf8.c',
)
