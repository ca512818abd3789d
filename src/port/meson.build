library_sources += files('files.c', 'process.c', 'replace.c')
