# Builds jansson and protobuf-c's run-time as archives that fit into a shared library too. tools/cross-setup copies this
# file beside their sources. Their own builds would need a second description of each toolchain.
project('libraries', 'c', default_options: ['buildtype=release', 'warning_level=0', 'libdir=lib'])

pkgconfig = import('pkgconfig')

features = ['HAVE_ATOMIC_BUILTINS', 'HAVE_STDINT_H', 'HAVE_SYS_TYPES_H', 'HAVE_UNISTD_H']
if host_machine.system() == 'windows'
  features += 'USE_WINDOWS_CRYPTOAPI'
else
  features += ['HAVE_CLOSE', 'HAVE_FCNTL_H', 'HAVE_OPEN', 'HAVE_READ', 'HAVE_SYS_STAT_H', 'USE_URANDOM']
  features += ['HAVE_GETPID', 'HAVE_GETTIMEOFDAY', 'HAVE_SCHED_H', 'HAVE_SCHED_YIELD', 'HAVE_SYS_TIME_H']
endif
private_config = configuration_data({'INITIAL_HASHTABLE_ORDER': 3})
foreach feature : features
  private_config.set(feature, 1)
endforeach
configure_file(output: 'jansson_private_config.h', configuration: private_config)

jansson_config = configure_file(
  input: 'jansson/src/jansson_config.h.in',
  output: 'jansson_config.h',
  configuration: {
    'var': '',
    'json_inline': 'inline',
    'json_have_long_long': 1,
    'json_have_localeconv': 1,
    'json_have_atomic_builtins': 1,
    'json_have_sync_builtins': 1,
  },
)
jansson = static_library(
  'jansson',
  run_command('sh', '-c', 'ls jansson/src/*.c', check: true).stdout().split(),
  c_args: '-DHAVE_CONFIG_H',
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
install_headers('jansson/src/jansson.h', jansson_config)
pkgconfig.generate(jansson, version: import('fs').read('jansson/VERSION').strip())

protobuf_c = static_library(
  'protobuf-c',
  'protobuf-c/protobuf-c/protobuf-c.c',
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
)
install_headers('protobuf-c/protobuf-c/protobuf-c.h', subdir: 'protobuf-c')
pkgconfig.generate(protobuf_c, filebase: 'libprotobuf-c', version: import('fs').read('protobuf-c/VERSION').strip())
