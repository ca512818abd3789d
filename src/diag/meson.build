library_sources += files(
  'findings.c',
  'rules.c',
)
