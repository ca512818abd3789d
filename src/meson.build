# Each folder adds its files. The order is the order of the layers: see docs/architecture.md.
library_sources = []
program_sources = []
foreach folder : [
  'port', 'base', 'json', 'diag', 'ir', 'wire', 'schema', 'infer', 'ops', 'solve',
  'check', 'lint', 'runtime', 'diff', 'fix', 'api', 'report', 'cli',
]
  subdir(folder)
endforeach

library_dependencies = [decoder, jansson, protobuf_c, libm, threads]
version_argument = '-DONNXCHECK_VERSION="@0@"'.format(meson.project_version())

# The library with its internal functions still visible, for the program and the unit tests.
core = static_library(
  'onnxcheck-core',
  library_sources,
  include_directories: includes,
  dependencies: library_dependencies,
  c_args: version_argument,
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: false,
)
core_dependency = declare_dependency(
  link_with: core,
  include_directories: includes,
  dependencies: library_dependencies,
)
library_objects = [core.extract_all_objects(recursive: true), decoder_library.extract_all_objects(recursive: true)]

# The program but for its main(), which the Python package runs too.
front = static_library(
  'onnxcheck-front',
  program_sources,
  include_directories: includes,
  dependencies: [jansson.partial_dependency(compile_args: true), threads],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: false,
)

if not get_option('library')
  subdir_done()
endif

shared = shared_library(
  'onnxcheck',
  link_whole: core,
  dependencies: [jansson, protobuf_c, libm, threads],
  link_args: port_link_args,
  version: meson.project_version(),
  install: true,
)

# An archive shows every global symbol of its objects, hidden or not. So they are linked into one, in which the
# hidden symbols are made local. Where the toolchain cannot do that, the archive has the objects as they are.
objcopy = find_program('objcopy', 'llvm-objcopy', required: false)
if objcopy.found() and host_machine.system() not in ['darwin', 'cygwin'] and not get_option('b_lto')
  prelinked = custom_target(
    input: library_objects,
    output: 'onnxcheck-prelinked.o',
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'],
  )
  localised = custom_target(
    input: prelinked,
    output: 'onnxcheck.o',
    command: [objcopy, '--localize-hidden', '@INPUT@', '@OUTPUT@'],
  )
  static_library('onnxcheck', localised, install: true)
else
  static_library('onnxcheck', objects: library_objects, install: true)
endif

install_headers('../include/onnxcheck.h')
import('pkgconfig').generate(
  shared,
  description: 'Checks ONNX models',
  libraries_private: [jansson, protobuf_c, libm, threads],
)
