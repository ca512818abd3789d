# Each runtime's releases come oldest first.
profiles = files(
  'profiles/onnxruntime-1.16.json',
  'profiles/onnxruntime-1.17.json',
  'profiles/onnxruntime-1.18.json',
  'profiles/onnxruntime-1.19.json',
  'profiles/onnxruntime-1.20.json',
  'profiles/onnxruntime-1.21.json',
  'profiles/onnxruntime-1.22.json',
  'profiles/onnxruntime-1.24.json',
  'profiles/onnxruntime-1.26.json',
  'profiles/tensorrt-10.0.json',
  'profiles/tensorrt-11.0.json',
)

library_sources += custom_target(
  input: ['../../tools/embed-profiles', profiles],
  output: 'profiles.gen.h',
  command: [find_program('python3'), '@INPUT0@', '@OUTPUT@', profiles],
)

library_sources += files(
  'audit.c',
  'catalog.c',
  'elimination.c',
  'match.c',
  'mismatch.c',
  'profile.c',
  'read_operators.c',
  'read_profile.c',
  'refusal.c',
  'restrictions.c',
  'verdict.c',
  'subject.c',
  'target.c',
)
