library_sources += files(
  'findings.c',
  'judge.c',
  'rules.c',
)
