#include "lint/constants.h"

#include "lint/linter.h"
#include "wire/list_reader.h"
#include "wire/tensor_reader.h"

ConstantReader constants_start(const Model *model, const ValueTable *table) {
  return (ConstantReader){model, table, {.heap = model->arena->heap}, LIMIT_LINTED_ELEMENTS};
}

void constants_end(ConstantReader *reader) {
  arena_free(&reader->scratch);
}

void constants_forget(ConstantReader *reader) {
  arena_reset(&reader->scratch);
}

bool node_integer(const Node *node, const char *name, int64_t *integer) {
  const Attribute *attribute = node_attribute(node, name);
  if (attribute && (attribute->reference || attribute->type != ATTRIBUTE_INT))
    return false;
  *integer = attribute ? attribute->integer : *integer;
  return true;
}

Element cast_target(const ConstantReader *reader, const Node *node) {
  int64_t to = 0;
  // Each reader of its output asks, so a long list must not be searched.
  if (node_is(node, "Cast") && node->attribute_count <= LIMIT_MEMBERS_SHOWN && node_integer(node, "to", &to))
    return element_from_number(to);
  return node_is(node, "CastLike") ? type_element(value_type(reader->table, input_value(node, 1)))
                                   : ELEMENT_UNDEFINED;
}

bool node_rearranges(const Node *node) {
  return NODE_IS_ANY(node, "Identity", "Reshape", "Unsqueeze", "Squeeze", "Flatten", "Transpose", "Expand",
                     "Tile");
}

static TracedConstant held_in_tensor(const Value *value, const Tensor *tensor) {
  int64_t count;
  if (!tensor || tensor->is_faulty || !tensor_count(tensor, &count))
    return (TracedConstant){0};
  return (TracedConstant){
      .value = value, .tensor = tensor, .count = count, .element = tensor_element(tensor)};
}

static TracedConstant held_in_attribute(const Value *value, const Attribute *attribute) {
  TracedConstant constant = {.value = value, .attribute = attribute, .count = 1, .element = ELEMENT_FLOAT};
  if (attribute->reference)
    return (TracedConstant){0};
  switch (attribute->type) {
  case ATTRIBUTE_TENSOR:
    return held_in_tensor(value, attribute->tensors.count ? attribute->tensors.at : NULL);
  case ATTRIBUTE_FLOAT:
    return constant;
  case ATTRIBUTE_FLOATS:
    constant.count = attribute->list.count;
    return constant;
  case ATTRIBUTE_INT:
    constant.element = ELEMENT_INT64;
    return constant;
  default:
    return (TracedConstant){0};
  }
}

TracedConstant constant_held_by(const Value *value) {
  if (!value || value->is_redefined || value->kind == VALUE_SPARSE_INITIALIZER)
    return (TracedConstant){0};
  if (value->kind != VALUE_NODE_OUTPUT)
    return held_in_tensor(value, value->kind == VALUE_INITIALIZER || value->graph->role == GRAPH_MAIN
                                     ? value->initializer
                                     : NULL);
  const Node *node = producer_of(value);
  return node && node->attribute_count == 1 && NODE_IS_ANY(node, "Constant", "ConstantOfShape")
             ? held_in_attribute(value, node->attributes)
             : (TracedConstant){0};
}

TracedConstant constant_behind(const ConstantReader *reader, const Value *value) {
  const Node *narrowing = NULL;
  bool is_rearranged = false;
  const Node *node;
  for (int step = 0; step < LIMIT_TRACED_NODES && (node = producer_of(value)); step++) {
    Element target = cast_target(reader, node);
    if (target == ELEMENT_FLOAT16)
      narrowing = node;
    else if (node_rearranges(node))
      is_rearranged |= !node_is(node, "Identity");
    else if (target != ELEMENT_FLOAT && target != ELEMENT_DOUBLE)
      break;
    value = input_value(node, 0);
  }
  TracedConstant constant = constant_held_by(value);
  constant.narrowing = constant.element == ELEMENT_FLOAT16 ? NULL : narrowing;
  constant.is_rearranged = is_rearranged;
  return constant;
}

static bool read_attribute(ConstantReader *reader, const Attribute *attribute, double *numbers) {
  if (attribute->type != ATTRIBUTE_FLOATS) {
    *numbers = attribute->type == ATTRIBUTE_FLOAT ? (double)attribute->real : (double)attribute->integer;
    return true;
  }
  const float *reals = list_items(reader->model, attribute->list, &reader->scratch);
  for (size_t i = 0; reals && i < attribute->list.count; i++)
    numbers[i] = reals[i];
  return reals != NULL;
}

static bool read_integers(TensorReader *elements, Arena *scratch, double *numbers, size_t count) {
  int64_t *integers = arena_allocate_items(scratch, count, sizeof *integers);
  if (!integers || tensor_read_integers(elements, integers, count) != count)
    return false;
  for (size_t i = 0; i < count; i++)
    numbers[i] = (double)integers[i];
  return true;
}

static bool read_tensor(ConstantReader *reader, const Tensor *tensor, double *numbers, size_t count) {
  TensorReader *elements = tensor_open(reader->model, tensor, &reader->scratch);
  bool is_read = element_is_float(tensor_element(tensor))
                     ? tensor_read_reals(elements, numbers, count) == count
                     : read_integers(elements, &reader->scratch, numbers, count);
  tensor_close(elements);
  return is_read;
}

Numbers constant_read(ConstantReader *reader, const TracedConstant *constant) {
  if (!constant->count || constant->count > LIMIT_CONSTANT_ELEMENTS || constant->count - 1 > reader->budget)
    return (Numbers){0};
  reader->budget -= constant->count - 1; // so that a scalar is always read
  size_t count = (size_t)constant->count;
  double *numbers = arena_allocate_items(&reader->scratch, count, sizeof *numbers);
  bool is_read = numbers && (constant->tensor ? read_tensor(reader, constant->tensor, numbers, count)
                                              : read_attribute(reader, constant->attribute, numbers));
  return is_read ? (Numbers){numbers, count} : (Numbers){0};
}

bool constant_read_scalar(ConstantReader *reader, const TracedConstant *constant, double *number) {
  Numbers numbers = constant->count == 1 ? constant_read(reader, constant) : (Numbers){0};
  *number = numbers.count ? numbers.at[0] : 0;
  return numbers.count > 0;
}
