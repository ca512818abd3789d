# The notices of what this build links in. They are kept here since most systems have no fixed place for theirs.
linked = ['jansson.txt', 'protobuf-c.txt']
if cc.get_define('__MINGW32__') != ''
  linked += 'mingw-w64.txt'
elif host_machine.system() == 'linux'
  # musl has no macro of its own.
  linked += cc.get_define('__GLIBC__', prefix: '#include <stdio.h>') != '' ? 'glibc.txt' : 'musl.txt'
endif
if cc.cmd_array()[0].endswith('zig')
  linked += 'zig.txt'
elif cc.get_id() == 'gcc' or host_machine.system() == 'linux'
  # On Linux, clang links GCC's run-time too.
  linked += 'gcc.txt'
endif

# Old versions of meson-python put no more than one licence in a wheel's metadata.
notices_folder = get_option('python') ? package_folder / 'licenses' : get_option('datadir') / 'doc/onnxcheck'
install_data('../LICENSE', '../NOTICE', install_dir: notices_folder)
custom_target(
  input: linked,
  output: 'THIRD-PARTY-NOTICES',
  command: ['cat', '@INPUT@'],
  capture: true,
  install: true,
  install_dir: notices_folder,
)
