# protobuf-c 1.5 deprecates its own compiler in favour of a plug-in for protoc.
protoc_c = find_program('protoc-c', 'protoc')

decoder_sources = custom_target(
  'onnx.pb-c',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [protoc_c, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

# Generated code is exempt from our warnings.
decoder_library = static_library(
  'onnx-proto',
  decoder_sources,
  c_args: ['-w'] + plain_stores,
  dependencies: protobuf_c,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
decoder = declare_dependency(
  link_with: decoder_library,
  sources: decoder_sources[1],
  include_directories: include_directories('.', is_system: true),
)
