library_sources += files('files.c', 'replace.c', 'threads.c')
port_link_args = []
if host_machine.system() == 'windows'
  # A DLL would need MinGW's own for threads and arithmetic, which Windows does not have.
  port_link_args += '-static'
  port_link_args += '-Wl,--version-script=' + meson.current_source_dir() / 'windows/exports.map'
  library_sources += files(
    'windows/console.c',
    'windows/descriptors.c',
    'windows/errors.c',
    'windows/folders.c',
    'windows/info.c',
    'windows/match.c',
    'windows/new_file.c',
    'windows/paths.c',
    'windows/process.c',
    'windows/wide.c',
  )
else
  library_sources += files('posix/files.c', 'posix/new_file.c', 'posix/process.c')
endif
