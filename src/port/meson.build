library_sources += files('files.c', 'replace.c', 'threads.c')
if host_machine.system() == 'windows'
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
