// Between the value table's contents and scalars.
#include "infer/scalars.h"

#include "infer/inference.h"

static Scalar scalar_in(const Contents *contents, size_t index) {
  if (contents->are_reals)
    return scalar_of_real(contents->elements[index].real);
  return (Scalar){.integer = contents->elements[index].integer, .divisor = contents->divisor};
}

Scalars op_scalars(Op *op, size_t input) {
  if (input >= op_input_count(op))
    return (Scalars){0};
  Fact *fact = op->inputs[input];
  fact_load_contents(op->inference, fact, op->scratch);
  const Contents *contents = fact->contents;
  bool is_small = contents && contents->count <= LIMIT_COMPUTED_ELEMENTS;
  Scalar *at = is_small ? arena_allocate(op->scratch, contents->count * sizeof *at) : NULL;
  if (!at)
    return (Scalars){0};
  op->assumptions |= fact->element_assumptions;
  bool is_float = !contents->are_reals && element_is_float(op_element(op, input));
  for (size_t i = 0; i < contents->count; i++) {
    at[i] = scalar_in(contents, i);
    if (is_float && dim_is_number(at[i].integer) && !at[i].divisor)
      at[i] = scalar_of_real((double)at[i].integer.number);
  }
  return (Scalars){at, contents->count};
}

Scalar op_tensor_scalar(Op *op, const Tensor *tensor) {
  Fact fact = {.tensor = tensor};
  fact_load_contents(op->inference, &fact, op->scratch);
  return fact.contents && fact.contents->count ? scalar_in(fact.contents, 0) : scalar_unknown();
}

Scalars op_new_scalars(Op *op, size_t output) {
  size_t count;
  if (!op_has_output(op, output) ||
      !shape_is_small(type_shape(op->outputs[output].type), LIMIT_COMPUTED_ELEMENTS, &count))
    return (Scalars){0};
  Scalar *at = ARENA_NEW(op->scratch, Scalar, count);
  return (Scalars){at, at ? count : 0};
}

// A tensor has one divisor, so an element with another becomes unknown.
static Dim over_divisor(Scalar scalar, uint16_t divisor) {
  if (scalar.divisor != divisor)
    return dim_unknown();
  return scalar.is_real ? dim_of_real(scalar.real) : scalar.integer;
}

void op_set_scalars(Op *op, size_t output, Scalars scalars) {
  size_t reals = 0, known = 0;
  uint16_t divisor = 0;
  for (size_t i = 0; i < scalars.count; i++) {
    reals += scalars.at[i].is_real;
    known += dim_is_known(scalars.at[i].integer);
    divisor = divisor ? divisor : scalars.at[i].divisor;
  }
  Contents *contents =
      reals + known ? contents_new(op->scratch, scalars.count, reals == scalars.count) : NULL;
  if (!contents || !op_has_output(op, output))
    return;
  contents->divisor = divisor;
  for (size_t i = 0; i < scalars.count; i++) {
    if (contents->are_reals)
      contents->elements[i].real = scalars.at[i].real;
    else
      contents->elements[i].integer = over_divisor(scalars.at[i], divisor);
  }
  op->outputs[output].contents = contents_intern(op->inference->table, contents);
}

Scalar op_fill(Op *op, size_t input) {
  op->inference->side_effects++;
  const Value *value = op_has_input(op, input) ? node_inputs(op->node)[input].value : NULL;
  const Node *maker = value_producer(value);
  if (!maker || maker->is_faulty || !name_is(maker->op_type, "ConstantOfShape") ||
      !domain_is_default(maker->domain))
    return scalar_unknown();
  const Attribute *fill = node_attribute(maker, "value");
  bool is_given = fill && !fill->reference && fill->type == ATTRIBUTE_TENSOR && fill->tensors.count;
  return is_given ? op_tensor_scalar(op, fill->tensors.at) : scalar_unknown();
}
