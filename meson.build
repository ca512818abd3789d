project(
  'onnxcheck',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_FILE_OFFSET_BITS=64',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wno-sign-conversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

jansson = dependency('jansson')
protobuf_c = dependency('libprotobuf-c')
libm = cc.find_library('m', required: false)
threads = dependency('threads')

includes = include_directories('include', 'src')

subdir('proto')
subdir('src')

# Loading a shared library takes longer than checking a small model, so archives come first where they exist.
program_archives = [dependency('jansson', static: true), dependency('libprotobuf-c', static: true)]
onnxcheck = executable(
  'onnxcheck',
  program_sources,
  dependencies: [program_archives, core_dependency, threads],
  install: true,
)

# The program writes its own completions and man page, from its table of options.
if meson.can_run_host_binaries()
  foreach shell, place : {
    'bash': ['onnxcheck.bash', 'bash-completion/completions'],
    'zsh': ['_onnxcheck', 'zsh/site-functions'],
    'fish': ['onnxcheck.fish', 'fish/vendor_completions.d'],
  }
    custom_target(
      output: place[0],
      command: [onnxcheck, 'generate', shell, '-o', '@OUTPUT@'],
      install: true,
      install_dir: get_option('datadir') / place[1],
    )
  endforeach

  scdoc = find_program('scdoc', required: false)
  if scdoc.found()
    custom_target(
      input: custom_target(output: 'onnxcheck.1.scd', command: [onnxcheck, 'generate', 'scdoc', '-o', '@OUTPUT@']),
      output: 'onnxcheck.1',
      command: scdoc,
      feed: true,
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
endif

subdir('tests')
