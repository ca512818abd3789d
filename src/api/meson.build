library_sources += files(
  'checker.c',
  'custom_operators.c',
  'describe.c',
  'diagnostics.c',
  'excerpt.c',
  'identity.c',
  'info.c',
  'pipeline.c',
  'targets.c',
  'values.c',
)
