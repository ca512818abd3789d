library_sources += files(
  'vocabulary/attributes.c',
  'vocabulary/elements.c',
  'vocabulary/faults.c',
  'vocabulary/operands.c',
  'vocabulary/outputs.c',
  'vocabulary/require.c',
  'vocabulary/scalars.c',
  'vocabulary/severity.c',
  'vocabulary/shapes.c',
  'vocabulary/signature.c',
  'vocabulary/subgraphs.c',
)

library_sources += files(
  'attention.c',
  'control_flow.c',
  'einsum.c',
  'elementwise.c',
  'loss.c',
  'matrix.c',
  'operators.c',
  'random.c',
  'recurrent.c',
  'reduction.c',
  'scan.c',
  'sequence.c',
)

library_sources += files(
  'casts.c',
  'elements/arithmetic.c',
  'elements/movement.c',
  'elements/numbers.c',
  'elements/view.c',
  'generators.c',
  'indexing.c',
  'joining.c',
  'layout.c',
  'lists.c',
  'reshape.c',
  'selection.c',
  'slicing.c',
)

library_sources += files(
  'channels.c',
  'convolution.c',
  'image.c',
  'normalization.c',
  'pooling.c',
  'quantization.c',
  'resize.c',
  'window.c',
)

library_sources += files(
  'columns.c',
  'ml/encoders.c',
  'ml/features.c',
  'ml/forest.c',
  'ml/linear.c',
  'ml/node_index.c',
  'ml/trees_by_id.c',
  'ml/trees_by_position.c',
  'regex.c',
  'signal.c',
  'strings.c',
  'training.c',
)

library_sources += files(
  'vendor/activations.c',
  'vendor/common.c',
  'vendor/grouped_attention.c',
  'vendor/multi_head_attention.c',
  'vendor/normalization.c',
  'vendor/packed_weights.c',
  'vendor/positions.c',
  'vendor/products.c',
  'vendor/quantized.c',
  'vendor/runtime_only.c',
  'vendor/scores.c',
  'vendor/self_attention.c',
  'vendor/tensors.c',
  'vendor/text.c',
  'vendor/windows.c',
)
