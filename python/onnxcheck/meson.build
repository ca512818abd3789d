modules = ['__init__.py', '__main__.py', '_library.py', '_reports.py', '_settings.py', 'checker.py', 'hook.py', 'py.typed']
is_installed = get_option('python')
is_tested = get_option('unit_tests').enabled()
package_folder = ''
if is_installed
  # meson-python would tag a wheel with anything in platlib for one version of Python.
  python = import('python').find_installation(pure: true)
  package_folder = python.get_install_dir() / 'onnxcheck'
  python.install_sources(modules, subdir: 'onnxcheck')
endif

link_arguments = cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL', '-Wl,-Bsymbolic') + port_link_args

# Its own copies of jansson and protobuf-c stay hidden from any others in the process.
shared_module(
  'onnxcheck-python',
  '../../src/binding/binding.c',
  objects: library_objects + [front.extract_all_objects(recursive: true)],
  include_directories: includes,
  dependencies: [dependency('jansson', static: true), dependency('libprotobuf-c', static: true), libm, threads],
  link_args: link_arguments,
  gnu_symbol_visibility: 'hidden',
  name_prefix: 'lib',
  build_by_default: is_installed or is_tested,
  install: is_installed,
  install_dir: package_folder,
)

# The tests import the package from the build folder.
if is_tested
  foreach module : modules
    import('fs').copyfile(module)
  endforeach
endif
