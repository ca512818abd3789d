// The node, its inputs and arithmetic on their dimensions.
#include "infer/inference.h"

int op_version(const Op *op) {
  return op->schema->since;
}

const char *op_name(const Op *op) {
  return op->node->op_type->text;
}

bool op_is(const Op *op, const char *name) {
  return name_is(op->node->op_type, name);
}

size_t op_input_count(const Op *op) {
  return op->node->input_count;
}

size_t op_output_count(const Op *op) {
  return op->node->output_count;
}

bool op_has_input(const Op *op, size_t input) {
  return input < op->node->input_count && !op->inputs[input]->is_absent;
}

bool op_has_output(const Op *op, size_t output) {
  return output < op->node->output_count && node_outputs(op->node)[output].value;
}

bool op_is_reference(const Op *op) {
  return op->inference->is_reference;
}

const Model *op_model(const Op *op) {
  return op->inference->model;
}

Types *op_types(const Op *op) {
  return &op->inference->table->types;
}

Algebra *op_algebra(const Op *op) {
  return op_types(op)->algebra;
}

Arena *op_scratch(const Op *op) {
  return op->scratch;
}

const char *op_input_role(const Op *op, size_t input) {
  const OperandSchema *operand = schema_operand(&op->schema->inputs, input);
  return operand ? operand->name : "?";
}

const char *op_role_text(Op *op, size_t input) {
  const char *role = op_input_role(op, input);
  bool says_nothing =
      slice_is_in_any_case(slice_of(role), "input") || slice_is_in_any_case(slice_of(role), "inputs");
  const char *text = says_nothing ? NULL : arena_format(op->scratch, "input %s", role);
  return text ? text : "its input";
}

const char *op_input_name(const Op *op, size_t input) {
  return input < op->node->input_count ? node_inputs(op->node)[input].name->text : "";
}

const Type *op_type(const Op *op, size_t input) {
  return input < op->node->input_count ? op->inputs[input]->type : NULL;
}

Element op_element(const Op *op, size_t input) {
  return type_element(op_type(op, input));
}

Shape op_shape(const Op *op, size_t input) {
  return type_shape(op_type(op, input));
}

int op_rank(const Op *op, size_t input) {
  return op_shape(op, input).rank;
}

Dim op_dim(const Op *op, size_t input, int64_t axis) {
  return shape_dim(op_shape(op, input), axis);
}

Dim op_count(const Op *op, size_t input) {
  return op_product(op, op_shape(op, input));
}

bool op_count_differs(const Op *op, size_t input, Dim count) {
  return op_always_differs(op, op_count(op, input), count);
}

Dim op_add(const Op *op, Dim a, Dim b) {
  return dim_add(op_algebra(op), a, b);
}

Dim op_subtract(const Op *op, Dim a, Dim b) {
  return dim_subtract(op_algebra(op), a, b);
}

Dim op_multiply(const Op *op, Dim a, Dim b) {
  return dim_multiply(op_algebra(op), a, b);
}

Dim op_floor_divide(const Op *op, Dim a, Dim b) {
  return dim_floor_divide(op_algebra(op), a, b);
}

Dim op_ceil_divide(const Op *op, Dim a, Dim b) {
  return dim_ceil_divide(op_algebra(op), a, b);
}

Dim op_modulo(const Op *op, Dim a, Dim b) {
  return dim_modulo(op_algebra(op), a, b);
}

Dim op_min(const Op *op, Dim a, Dim b) {
  return dim_min(op_algebra(op), a, b);
}

Dim op_max(const Op *op, Dim a, Dim b) {
  return dim_max(op_algebra(op), a, b);
}

Dim op_better(const Op *op, Dim a, Dim b) {
  return dim_better(op_algebra(op), a, b);
}

Dim op_product(const Op *op, Shape shape) {
  Dim product = shape.rank == RANK_UNKNOWN ? dim_unknown() : dim_of(1);
  for (int i = 0; i < shape.rank; i++) {
    if (dim_is(shape.dims[i], 0))
      return shape.dims[i];
    product = i ? op_multiply(op, product, shape.dims[i]) : shape.dims[i];
  }
  return product;
}

Dim op_sum(const Op *op, Dims dims) {
  Dim sum = dims.is_counted ? dim_of(0) : dim_unknown();
  for (size_t i = 0; i < dims.count; i++)
    sum = op_add(op, sum, dims.at[i]);
  return sum;
}

bool op_always_differs(const Op *op, Dim a, Dim b) {
  return dim_always_differs(op_algebra(op), a, b);
}

bool op_always_at_least(const Op *op, Dim a, Dim b) {
  return dim_always_at_least(op_algebra(op), a, b);
}

bool op_always_less(const Op *op, Dim a, Dim b) {
  if (dim_is_number(a) && dim_is_number(b))
    return a.number < b.number;
  return op_always_at_least(op, b, op_add(op, a, dim_of(1)));
}
