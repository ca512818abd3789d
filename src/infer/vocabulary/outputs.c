// Setting outputs.

#include "infer/inference.h"
#include "ir/place.h"

void op_set_type(Op *op, size_t output, const Type *type) {
  if (output < op_output_count(op))
    op->outputs[output].type = type;
}

const Type *op_output_type(Op *op, size_t output) {
  if (output >= op_output_count(op))
    return NULL;
  const Type *type = op->outputs[output].type;
  return type ? type : type_with_shape(op_types(op), op_implied_type(op, output), shape_unknown());
}

static bool has_negative_size(Op *op, Shape shape) {
  for (int i = 0; i < shape.rank; i++) {
    Dim size = shape.dims[i];
    if (dim_is_number(size) ? size.number >= 0 : op_always_at_least(op, size, dim_of(0)))
      continue;
    if (op_require_size(op, UNRUNNABLE, size, 0)) {
      op_fail(op, UNRUNNABLE, RULE_SHAPE_MISMATCH,
              "would give an output the shape %s, which has a negative size", op_shape_text(op, shape));
      op_help(op, "the input is too small for the node's attributes or constant operands");
      return true;
    }
    op_assume_at_least(op, size, 0);
  }
  return false;
}

void op_set_tensor(Op *op, size_t output, Element element, Shape shape) {
  if (!op_has_output(op, output))
    return;
  // Most nodes pass their first input's type on, which saves looking it up.
  const Type *first = op_type(op, 0);
  if (first && first->dims == shape.dims && first->rank == shape.rank && first->element == element &&
      first->kind == KIND_TENSOR) {
    op_set_type(op, output, first);
  } else if (!has_negative_size(op, shape)) {
    op_set_type(op, output, type_tensor(op_types(op), element, shape));
  }
}

void op_set_shape(Op *op, size_t output, Shape shape) {
  if (!op_has_output(op, output))
    return;
  const Type *type = op->outputs[output].type ? op->outputs[output].type : op_implied_type(op, output);
  if (!type || type->kind == KIND_TENSOR)
    op_set_tensor(op, output, type_element(type), shape);
  else if (!has_negative_size(op, shape))
    op_set_type(op, output, type_with_shape(op_types(op), type, shape));
}

void op_keep_shape(Op *op) {
  op_set_shape(op, 0, op_shape(op, 0));
}

void op_set_element(Op *op, size_t output, Element element) {
  if (op_has_output(op, output))
    op_set_tensor(op, output, element, type_shape(op->outputs[output].type));
}

void op_set_constant(Op *op, size_t output, const Tensor *tensor) {
  if (!tensor || !op_has_output(op, output))
    return;
  op_set_type(op, output,
              type_of_dims(op->inference, tensor_element(tensor), tensor->dims, tensor->rank,
                           place_of_node(op->node)));
  op->outputs[output].tensor = tensor;
}

static bool holds(const Op *op, size_t output, size_t count) {
  size_t expected;
  return op_has_output(op, output) &&
         shape_is_small(type_shape(op->outputs[output].type), LIMIT_CONSTANT_ELEMENTS, &expected) &&
         expected == count;
}

void op_set_integers(Op *op, size_t output, const Dim *integers, size_t count) {
  Contents *contents = holds(op, output, count) ? contents_new(op->scratch, count, false) : NULL;
  if (!contents)
    return;
  for (size_t i = 0; i < count; i++)
    contents->elements[i].integer = integers[i];
  op->outputs[output].contents = contents_intern(op->inference->table, contents);
}

void op_set_reals(Op *op, size_t output, const double *reals, size_t count) {
  Contents *contents = holds(op, output, count) ? contents_new(op->scratch, count, true) : NULL;
  if (!contents)
    return;
  for (size_t i = 0; i < count; i++)
    contents->elements[i].real = reals[i];
  op->outputs[output].contents = contents_intern(op->inference->table, contents);
}

void op_keep_elements(Op *op, size_t output, size_t input) {
  if (!op_has_input(op, input))
    return;
  Fact *from = op->inputs[input];
  fact_load_contents(op->inference, from, op->scratch);
  if (from->contents && holds(op, output, from->contents->count)) {
    op->outputs[output].contents = from->contents;
    op->outputs[output].element_assumptions |= from->element_assumptions;
  }
}

void op_reference_skips_shapes(Op *op) {
  op->reference_skips_shapes = true;
}

void op_reference_needs_constant(Op *op, size_t input) {
  op->reference_skips_shapes |= op_is_reference(op) && op_has_input(op, input) && !op_is_constant(op, input);
}

Dim op_unless_reference(const Op *op, Dim size) {
  return op->inference->is_reference ? dim_unknown() : size;
}

Dim op_disputed(const Op *op, Dim real, Dim reference) {
  // onnx.checker finds faults in numbers alone.
  if (dim_is_number(reference) && !dim_same(real, reference))
    note_dispute(op->inference, op->node);
  return op->inference->is_reference ? reference : real;
}

Shape op_disputed_shape(const Op *op, Shape real, Shape reference) {
  if (reference.rank != RANK_UNKNOWN && reference.rank != real.rank)
    note_dispute(op->inference, op->node);
  for (int i = 0; reference.rank == real.rank && i < real.rank; i++)
    op_disputed(op, real.dims[i], reference.dims[i]);
  return op->inference->is_reference ? reference : real;
}
