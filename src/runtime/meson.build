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
  'profiles/opencv-5.0.json',
  'profiles/tensorrt-10.0.json',
  'profiles/tensorrt-11.0.json',
)

library_sources += custom_target(
  input: ['../../tools/embed-profiles', 'restrictions.json', profiles],
  output: 'profiles.gen.h',
  command: [find_program('python3'), '@INPUT0@', '@OUTPUT@', '@INPUT1@', profiles],
)

library_sources += files(
  'audit.c',
  'buffers.c',
  'builtin.c',
  'catalog.c',
  'elimination.c',
  'evaluate.c',
  'exceptions.c',
  'expression.c',
  'fallback.c',
  'limits.c',
  'match.c',
  'mismatch.c',
  'placement.c',
  'profile.c',
  'read_limits.c',
  'read_operators.c',
  'read_profile.c',
  'references.c',
  'refusal.c',
  'releases.c',
  'subject.c',
  'surroundings.c',
  'target.c',
  'terms.c',
  'verdict.c',
)
