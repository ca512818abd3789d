// A node, as the callbacks of a custom operator see it.
#include "api/custom_node.h"

#include "api/result.h"

void onnxcheck_node_fail(onnxcheck_node *node, const char *message, const char *help) {
  op_fail(node->op, UNRUNNABLE, RULE_CUSTOM_OPERATOR_FAULT, "%s", message);
  if (help)
    op_help(node->op, "%s", help);
}

const char *onnxcheck_node_operator(const onnxcheck_node *node) {
  return op_name(node->op);
}

size_t onnxcheck_node_input_count(const onnxcheck_node *node) {
  return op_input_count(node->op);
}

size_t onnxcheck_node_output_count(const onnxcheck_node *node) {
  return op_output_count(node->op);
}

bool onnxcheck_node_has_input(const onnxcheck_node *node, size_t input) {
  return op_has_input(node->op, input);
}

bool onnxcheck_node_has_attribute(const onnxcheck_node *node, const char *name) {
  return op_has_attribute(node->op, name);
}

// Our own rules ask only for the type that the schema gives. A user's may ask for any.
static bool has_type(const onnxcheck_node *node, const char *name, AttributeType type) {
  const Attribute *attribute = op_attribute(node->op, name);
  const AttributeSchema *schema = schema_attribute(node->op->schema, slice_of(name));
  return attribute ? attribute->type == type : schema && schema->type == type;
}

int64_t onnxcheck_node_int(const onnxcheck_node *node, const char *name) {
  return has_type(node, name, ATTRIBUTE_INT) ? op_int(node->op, name) : 0;
}

float onnxcheck_node_float(const onnxcheck_node *node, const char *name) {
  return has_type(node, name, ATTRIBUTE_FLOAT) ? op_float(node->op, name) : 0;
}

const int64_t *onnxcheck_node_ints(const onnxcheck_node *node, const char *name, size_t *count) {
  Ints ints = has_type(node, name, ATTRIBUTE_INTS) ? op_ints(node->op, name) : (Ints){0};
  *count = ints.count;
  return ints.at;
}

const float *onnxcheck_node_floats(const onnxcheck_node *node, const char *name, size_t *count) {
  Floats floats = has_type(node, name, ATTRIBUTE_FLOATS) ? op_floats(node->op, name) : (Floats){0};
  *count = floats.count;
  return floats.at;
}

// Empty when memory runs out.
static Slice terminated(const onnxcheck_node *node, Slice string) {
  const char *copy = arena_string(op_scratch(node->op), string);
  return copy ? (Slice){copy, string.length} : slice_of("");
}

const char *onnxcheck_node_string(const onnxcheck_node *node, const char *name, size_t *length) {
  Slice string = has_type(node, name, ATTRIBUTE_STRING) ? op_string(node->op, name) : slice_of("");
  return hand_out(terminated(node, string), length);
}

const char *const *onnxcheck_node_strings(const onnxcheck_node *node, const char *name, size_t *count) {
  Strings strings = has_type(node, name, ATTRIBUTE_STRINGS) ? op_strings(node->op, name) : (Strings){0};
  const char **copies = ARENA_NEW(op_scratch(node->op), const char *, strings.count);
  *count = copies ? strings.count : 0;
  for (size_t i = 0; i < *count; i++)
    copies[i] = terminated(node, strings.at[i]).data;
  return copies;
}

// Handles are far apart, so that careless arithmetic on one gives an unknown dimension and not another
// handle.
static const int64_t HANDLE_STEP = (int64_t)1 << 32, FIRST_HANDLE = -0x15bd1e995;

static onnxcheck_dim handle_of(onnxcheck_node *node, Dim dim) {
  if (dim_is_number(dim) && dim.number >= 0)
    return dim.number;
  if (dim.kind != DIM_EXPRESSION || !VECTOR_PUSH(op_scratch(node->op), node->symbolic, dim))
    return ONNXCHECK_UNKNOWN;
  return FIRST_HANDLE - (int64_t)(node->symbolic.count - 1) * HANDLE_STEP;
}

static Dim dim_behind(const onnxcheck_node *node, onnxcheck_dim handle) {
  if (handle >= 0)
    return dim_of(handle);
  if (handle > FIRST_HANDLE || (FIRST_HANDLE - handle) % HANDLE_STEP)
    return dim_unknown();
  uint64_t index = (uint64_t)((FIRST_HANDLE - handle) / HANDLE_STEP);
  return index < node->symbolic.count ? node->symbolic.at[index] : dim_unknown();
}

int onnxcheck_node_input_element_type(const onnxcheck_node *node, size_t input) {
  return (int)op_element(node->op, input);
}

int onnxcheck_node_input_rank(const onnxcheck_node *node, size_t input) {
  int rank = op_rank(node->op, input);
  return rank == RANK_UNKNOWN ? ONNXCHECK_UNKNOWN : rank;
}

onnxcheck_dim onnxcheck_node_input_dim(onnxcheck_node *node, size_t input, int axis) {
  return handle_of(node, op_dim(node->op, input, axis));
}

onnxcheck_dim onnxcheck_node_input_element(onnxcheck_node *node, size_t input, size_t index) {
  return handle_of(node, dims_at(op_integers(node->op, input), index));
}

onnxcheck_dim onnxcheck_node_combine(onnxcheck_node *node, onnxcheck_dim a, char operation, onnxcheck_dim b) {
  Dim left = dim_behind(node, a), right = dim_behind(node, b);
  switch (operation) {
  case '+':
    return handle_of(node, op_add(node->op, left, right));
  case '-':
    return handle_of(node, op_subtract(node->op, left, right));
  case '*':
    return handle_of(node, op_multiply(node->op, left, right));
  case '/':
    return handle_of(node, op_floor_divide(node->op, left, right));
  default:
    return ONNXCHECK_UNKNOWN;
  }
}

void onnxcheck_node_set_output(onnxcheck_node *node, size_t output, int element_type,
                               const onnxcheck_dim *dims, int rank) {
  if (rank > LIMIT_RANK)
    op_give_up(node->op, "has an output of rank %d, and the limit is %d", rank, LIMIT_RANK);
  Dim converted[LIMIT_RANK];
  Shape shape = rank >= 0 && rank <= LIMIT_RANK ? (Shape){converted, rank} : shape_unknown();
  for (int axis = 0; axis < shape.rank; axis++)
    converted[axis] = dim_behind(node, dims[axis]);
  Element element = element_from_number(element_type);
  if (element)
    op_set_tensor(node->op, output, element, shape);
  else
    op_set_shape(node->op, output, shape);
}

void onnxcheck_node_copy_type(onnxcheck_node *node, size_t output, size_t input) {
  op_set_type(node->op, output, op_type(node->op, input));
}
