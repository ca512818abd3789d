# libFuzzer targets, which need clang. tools/fuzz builds and runs them.
fuzz_support = files('draft.c', 'exercise.c', 'grow.c', 'memo.c', 'mutate.c', 'settings_files.c', 'support.c')
fuzz_support += program_sources

fuzz_library = static_library('fuzz', fuzz_support, dependencies: core_dependency, build_by_default: false)

foreach name : ['loader', 'check', 'fix', 'json']
  executable(
    'fuzz-' + name,
    'fuzz_' + name + '.c',
    name in ['check', 'fix'] ? ['model_mutator.c'] : [],
    c_args: '-DTESTDATA="@0@"'.format(meson.project_source_root() / 'testdata'),
    link_args: '-fsanitize=fuzzer',
    link_with: fuzz_library,
    dependencies: [core_dependency, threads],
    build_by_default: false,
  )
endforeach
