project(
  'onnxcheck',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=release'],
)

# Meson would stop at the first thing that is missing, and name no package. Users of pip see nothing else.
if not (
  add_languages('c', native: false, required: false)
  and find_program('protoc-c', 'protoc-gen-c', required: false).found()
  and dependency('jansson', required: false).found()
  and dependency('libprotobuf-c', required: false).found()
)
  advice = run_command('sh', '-c', '. "$0" && advise "$build_needs"', files('tools/setup.sh'), check: false).stdout()
  error('onnxcheck needs a C compiler, pkg-config, jansson, and protobuf-c with its compiler.\n' + advice)
endif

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

# On x86, gcc clears a struct with `rep stos`, which takes longer to start than a few stores take to finish.
plain_stores = cc.get_supported_arguments('-mmemset-strategy=vector_loop:512:noalign,libcall:-1:noalign')

subdir('proto')
subdir('src')

# Starting up costs more than checking a small model. A static program at a fixed address loads no library and
# relocates no schema table, and so has the fewest page faults and instructions: see docs/install.md.
link = get_option('link')
program_libraries = [libm, threads]
if link == 'dynamic'
  program_libraries += [jansson, protobuf_c]
else
  # These give the shared library where there is no archive.
  program_libraries += [dependency('jansson', static: true), dependency('libprotobuf-c', static: true)]
endif

# Sanitizers and Valgrind replace malloc, for which they need the shared C library.
is_inspected = get_option('debug') or get_option('b_coverage') or get_option('b_sanitize') != 'none'
program_link_args = []
if link.startswith('static') or (link == 'auto' and not is_inspected)
  flag = link == 'static-pie' ? '-static-pie' : '-static'
  if cc.links('int main(void) { return 0; }', args: flag, dependencies: program_libraries, name: flag)
    program_link_args += flag
  elif link != 'auto'
    error(
      f'cannot link with @flag@. It needs libc.a, libjansson.a and libprotobuf-c.a, and no sanitizer.',
      'Debian has them in libc6-dev, libjansson-dev and libprotobuf-c-dev. -Dlink=auto does without them.',
    )
  endif
endif

# From the objects, since the archive `core` would bring its shared libraries along.
program_objects = library_objects + [front.extract_all_objects(recursive: true)]
recompiled_sources = []
program_c_args = []
# Optimising across files saves 6% of a check. The libraries must hold plain objects, so the sources are compiled again.
if get_option('whole_program') and not is_inspected and cc.get_id() == 'gcc'
  if cc.links('int main(void) { return 0; }', args: '-flto=auto', name: '-flto=auto')
    recompiled_sources = library_sources + program_sources
    program_objects = decoder_library.extract_all_objects(recursive: true)
    program_libraries += decoder.partial_dependency(includes: true, sources: true)
    program_c_args = ['-flto', version_argument] + plain_stores
    program_link_args += ['-flto=auto'] + plain_stores
  endif
endif

onnxcheck = executable(
  'onnxcheck',
  'src/cli/main.c',
  recompiled_sources,
  objects: program_objects,
  include_directories: includes,
  dependencies: program_libraries,
  c_args: program_c_args,
  link_args: program_link_args,
  install: true,
)

if get_option('manual')
  install_data('docs/onnxcheck.schema.json', install_dir: get_option('datadir') / 'onnxcheck')
endif

# The program writes its own completions and man page, from its table of options.
if get_option('manual') and meson.can_run_host_binaries()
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
  else
    message('The man page is left out, since it needs scdoc.')
  endif
endif

subdir('python')
subdir('tests')
