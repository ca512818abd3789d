// Reading the elements of small inputs.
#include <math.h>

#include "infer/inference.h"
#include "wire/tensor_reader.h"

// Every double up to this that has no fraction is exactly one integer.
#define LARGEST_EXACT_REAL 0x1p53

Dim dim_of_real(double real) {
  return fabs(real) <= LARGEST_EXACT_REAL && real == floor(real) ? dim_of((int64_t)real) : dim_unknown();
}

static bool read_integers(TensorReader *reader, Element element, Contents *contents, Arena *scratch) {
  int64_t *numbers = arena_allocate(scratch, contents->count * sizeof *numbers);
  if (!numbers || tensor_read_integers(reader, numbers, contents->count) != contents->count)
    return false;
  for (size_t i = 0; i < contents->count; i++) {
    int64_t number = element == ELEMENT_BOOL ? numbers[i] != 0 : numbers[i];
    contents->elements[i].integer = element == ELEMENT_UINT64 && number < 0 ? dim_unknown() : dim_of(number);
  }
  return true;
}

static bool read_reals(TensorReader *reader, Contents *contents, Arena *scratch) {
  double *reals = arena_allocate(scratch, contents->count * sizeof *reals);
  if (!reals || tensor_read_reals(reader, reals, contents->count) != contents->count)
    return false;
  for (size_t i = 0; i < contents->count; i++)
    contents->elements[i].real = reals[i];
  return true;
}

// The result is in `scratch`.
static const Contents *read_contents(Inference *inference, const Tensor *tensor, size_t most,
                                     Arena *scratch) {
  int64_t count;
  if (!tensor_count(tensor, &count) || count > (int64_t)most)
    return NULL;
  inference->side_effects += !tensor_payload_in_memory(tensor);
  Element element = tensor_element(tensor);
  Contents *contents = contents_new(scratch, (size_t)count, element_is_float(element));
  TensorReader *reader = contents ? tensor_open(inference->model, tensor, scratch) : NULL;
  if (!reader)
    return NULL;
  bool is_read = contents->are_reals ? read_reals(reader, contents, scratch)
                                     : read_integers(reader, element, contents, scratch);
  tensor_close(reader);
  return is_read ? contents : NULL;
}

void fact_load_contents(Inference *inference, Fact *fact, Arena *scratch) {
  if (fact->contents || !fact->tensor)
    return;
  const Tensor *tensor = fact->tensor;
  const void *payload = tensor_payload_in_memory(tensor);
  RecentConstant *recent = &inference->constants[(uintptr_t)payload / ARENA_ALIGNMENT % RECENT_CONSTANTS];
  if (!payload || recent->payload != payload) {
    const Contents *contents = read_contents(inference, tensor, LIMIT_COMPUTED_ELEMENTS, scratch);
    *recent = (RecentConstant){payload, contents ? contents_intern(inference->table, contents) : NULL};
  }
  fact->contents = recent->contents;
}

bool op_has_elements(const Op *op, size_t input) {
  return input < op_input_count(op) && (op->inputs[input]->contents || op->inputs[input]->tensor);
}

bool op_is_constant(const Op *op, size_t input) {
  const Value *value = op_has_elements(op, input) ? node_inputs(op->node)[input].value : NULL;
  if (!value || value->graph != op->node->graph)
    return false;
  return op->inputs[input]->tensor ||
         (value->kind == VALUE_NODE_OUTPUT && name_is(value->producer->op_type, "Constant"));
}

static const Contents *contents_of(Op *op, size_t input) {
  if (input >= op_input_count(op))
    return NULL;
  const Value *value = node_inputs(op->node)[input].value;
  // onnx.checker does not see the constants of enclosing graphs.
  if (op->inference->is_reference && value && value->graph != op->node->graph)
    return NULL;
  Fact *fact = op->inputs[input];
  fact_load_contents(op->inference, fact, op->scratch);
  const Contents *contents = fact->contents;
  if (!contents && fact->tensor)
    contents = read_contents(op->inference, fact->tensor, LIMIT_CONSTANT_ELEMENTS, op->scratch);
  if (contents)
    op->assumptions |= fact->element_assumptions;
  return contents && !contents->divisor ? contents : NULL;
}

Dims op_integers(Op *op, size_t input) {
  Dims dims = {.is_present = op_has_input(op, input)};
  const Contents *contents = contents_of(op, input);
  if (contents && !contents->are_reals)
    return (Dims){&contents->elements[0].integer, contents->count, true, true};

  size_t count = contents ? contents->count : 0;
  if (!contents && !shape_is_small(op_shape(op, input), LIMIT_CONSTANT_ELEMENTS, &count))
    return dims;
  Dim *at = ARENA_NEW(op->scratch, Dim, count);
  for (size_t i = 0; at && contents && i < count; i++)
    at[i] = dim_of_real(contents->elements[i].real);
  return at ? (Dims){at, count, true, true} : dims;
}

Dim op_integer(Op *op, size_t input) {
  Dims dims = op_integers(op, input);
  return dims.count == 1 ? dims.at[0] : dim_unknown();
}

Reals op_reals(Op *op, size_t input) {
  const Contents *contents = contents_of(op, input);
  double *at = contents ? ARENA_NEW(op->scratch, double, contents->count) : NULL;
  if (!at)
    return (Reals){0};
  for (size_t i = 0; i < contents->count; i++) {
    const ContentsElement *element = &contents->elements[i];
    if (!contents->are_reals && !dim_is_number(element->integer))
      return (Reals){0};
    at[i] = contents->are_reals ? element->real : (double)element->integer.number;
  }
  return (Reals){at, contents->count, true};
}

bool op_real(Op *op, size_t input, double *real) {
  Reals reals = op_reals(op, input);
  *real = reals.count == 1 ? reals.at[0] : 0;
  return reals.count == 1;
}

static Dims dims_of_attribute(Op *op, const AttributeSchema *schema) {
  if (!schema || (!schema->has_default && !op_has_attribute(op, schema->name)))
    return (Dims){0};
  int64_t single = op_int(op, schema->name);
  Ints ints = schema->type == ATTRIBUTE_INT ? (Ints){&single, 1} : op_ints(op, schema->name);
  Dim *at = ARENA_NEW(op->scratch, Dim, ints.count);
  for (size_t i = 0; at && i < ints.count; i++)
    at[i] = dim_of(ints.at[i]);
  return (Dims){at, at ? ints.count : 0, true, at != NULL};
}

Dims op_attribute_dims(Op *op, const char *name) {
  return dims_of_attribute(op, schema_attribute(op->schema, slice_of(name)));
}

Reals op_attribute_reals(Op *op, const char *name) {
  Floats floats = op_floats(op, name);
  double *at = ARENA_NEW(op->scratch, double, floats.count);
  for (size_t i = 0; at && i < floats.count; i++)
    at[i] = floats.at[i];
  return (Reals){at, at ? floats.count : 0, at != NULL};
}

Dims op_operand(Op *op, const char *attribute, size_t input) {
  const AttributeSchema *schema = schema_attribute(op->schema, slice_of(attribute));
  return schema ? dims_of_attribute(op, schema) : op_integers(op, input);
}

bool dims_are_numbers(Dims dims) {
  for (size_t i = 0; i < dims.count; i++)
    if (!dim_is_number(dims.at[i]))
      return false;
  return dims.is_counted;
}

bool dims_have(Dims dims, int64_t number) {
  for (size_t i = 0; i < dims.count; i++)
    if (dim_is(dims.at[i], number))
      return true;
  return false;
}

bool dims_have_unknown(Dims dims) {
  for (size_t i = 0; i < dims.count; i++)
    if (!dim_is_known(dims.at[i]))
      return true;
  return false;
}
