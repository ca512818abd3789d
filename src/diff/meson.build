library_sources += files('digests.c', 'interface.c', 'match.c', 'nodes.c', 'outline.c', 'sizes.c')
