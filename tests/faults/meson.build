# The library, the binding and the program, linked so that an allocation, a read or a write can be made to fail.
# tests/cli/test_faults.py runs them. The names of the wrapped functions are glibc's.
if cc.get_define('__GLIBC__', prefix: '#include <features.h>') == '' or get_option('b_lto')
  subdir_done()
endif

wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'free', 'realpath', 'scandir64', 'pread64', 'write']
  wrapped += '-Wl,--wrap=' + name
endforeach

executable(
  'faulty-library',
  ['library.c', 'arena.c', 'inject.c'],
  link_args: wrapped,
  dependencies: core_dependency,
)
executable(
  'faulty-binding',
  ['binding.c', 'arena.c', 'inject.c', '../../src/binding/binding.c'],
  objects: front.extract_all_objects(recursive: true),
  link_args: wrapped,
  dependencies: [core_dependency, threads],
)
executable(
  'faulty-program',
  ['program.c', 'arena.c', 'inject.c'],
  objects: [onnxcheck.extract_objects('src/cli/main.c'), front.extract_all_objects(recursive: true)],
  link_args: [wrapped, '-Wl,--wrap=main'],
  dependencies: [core_dependency, threads],
)
