# From 1.5 on, protobuf-c's compiler is a plug-in for protoc. Before, it could do without protoc.
if protoc.found() and protoc_plugin.found()
  compile_proto = [protoc, '--plugin=protoc-gen-c=' + protoc_plugin.full_path()]
else
  compile_proto = [protoc_c]
endif

decoder_sources = custom_target(
  'onnx.pb-c',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [compile_proto, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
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
