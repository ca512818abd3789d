subdir('fuzz')

# A cmocka program for each unit/NAME.c.
unit_tests = [
  'wire',
  'json_file',
  'schemas',
  'operators',
  'base_memory',
  'base_text',
  'diag',
  'judge',
  'test_algebra',
  'solver',
]

# Before 1.7, meson builds every test's program by default, so a release build has none unless it asks.
wanted = get_option('unit_tests').disable_auto_if(not get_option('debug'))
wanted = wanted.require(get_option('library'), error_message: 'they need -Dlibrary=true')
cmocka = dependency('cmocka', required: wanted)
if cmocka.found()
  subdir('faults')

  foreach name : unit_tests
    program = executable(
      name,
      'unit' / name + '.c',
      dependencies: [core_dependency, cmocka, threads],
      build_by_default: false,
    )
    test(name, program, timeout: 120)
  endforeach

    program = executable(
    'binding',
    'unit/binding.c',
    '../src/binding/binding.c',
    link_with: front,
    dependencies: [core_dependency, cmocka, threads],
    build_by_default: false,
  )
  test('binding', program, args: files('../testdata/edited.onnx'), timeout: 120)

# These see the library as its users do, and get a model as their argument.
  # It is made when the test runs, so that building needs no Python modules.
  with_model = ['-c', '"$0" "$1" "$2.onnx" && exec "$2" "$2.onnx"', files('../tools/text-model')]
  foreach name : ['api', 'api_fix', 'api_model', 'api_sizes', 'custom_operators']
    program = executable(
      name,
      'unit' / name + '.c',
      include_directories: includes,
      link_with: shared,
      dependencies: [cmocka, threads],
      build_by_default: false,
    )
    arguments = [with_model, files('unit' / name + '.txt'), program.full_path()]
    test(name, find_program('sh'), args: arguments, depends: program, timeout: 120)
  endforeach
endif
