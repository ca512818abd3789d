# A cmocka program for each unit/NAME.c. They are built only on request: `meson test -C build`.
unit_tests = [
  'json_file',
  'schemas',
  'base_memory',
  'base_text',
  'diag',
  'test_algebra',
]

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  foreach name : unit_tests
    program = executable(
      name,
      'unit' / name + '.c',
      dependencies: [core_dependency, cmocka, threads],
      build_by_default: false,
    )
    test(name, program, timeout: 120)
  endforeach
endif
