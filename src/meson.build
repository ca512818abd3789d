# Each folder adds its files. The order is the order of the layers: see docs/architecture.md.
library_sources = []
program_sources = []
foreach folder : [
  'base', 'diag', 'ir', 'wire', 'schema', 'ops', 'infer', 'check', 'lint', 'target', 'api', 'report', 'cli',
]
  subdir(folder)
endforeach

library_dependencies = [decoder, jansson, protobuf_c, libm]

# The library with its internal functions still visible, for the program and the unit tests.
core = static_library(
  'onnxcheck-core',
  library_sources,
  include_directories: includes,
  dependencies: library_dependencies,
  c_args: '-DONNXCHECK_VERSION="@0@"'.format(meson.project_version()),
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dependency = declare_dependency(
  link_with: core,
  include_directories: includes,
  dependencies: library_dependencies,
)
