library_sources += files('file.c', 'parse.c', 'results.c', 'text.c', 'writer.c')
