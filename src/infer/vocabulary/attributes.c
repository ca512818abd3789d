// Reading attributes, and requirements on their values.
#include <inttypes.h>
#include <strings.h>

#include "infer/inference.h"
#include "ir/place.h"

const Attribute *op_attribute(const Op *op, const char *name) {
  for (size_t i = 0; i < op->attributes.count; i++)
    if (name_is(op->attributes.at[i].name, name))
      return &op->attributes.at[i];
  return NULL;
}

const Attribute *op_attributes(const Op *op, size_t *count) {
  *count = op->attributes.count;
  return op->attributes.at;
}

bool op_has_attribute(const Op *op, const char *name) {
  return op_attribute(op, name);
}

static const Attribute *typed(const Op *op, const char *name, AttributeType type) {
  const Attribute *attribute = op_attribute(op, name);
  return attribute && attribute->type == type ? attribute : NULL;
}

static Constants default_of(const Op *op, const char *name, AttributeType type) {
  const AttributeSchema *schema = schema_attribute(op->schema, slice_of(name));
  return schema && schema->has_default && schema->type == type ? schema->default_value
                                                               : (Constants){.count = 0};
}

int64_t op_int_or(const Op *op, const char *name, int64_t fallback) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_INT);
  if (attribute)
    return attribute->integer;
  Constants preset = default_of(op, name, ATTRIBUTE_INT);
  return preset.count ? preset.integers[0] : fallback;
}

int64_t op_int(const Op *op, const char *name) {
  return op_int_or(op, name, 0);
}

Dim op_size_attribute(Op *op, Breach breach, const char *name) {
  int64_t size = op_int(op, name);
  if (size > 0)
    return dim_of(size);
  op_require_at_least(op, breach, name, 1);
  return dim_unknown();
}

float op_float(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_FLOAT);
  if (attribute)
    return attribute->real;
  Constants preset = default_of(op, name, ATTRIBUTE_FLOAT);
  return preset.count ? preset.reals[0] : 0;
}

Slice op_string(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_STRING);
  if (attribute)
    return list_bytes(op_model(op), attribute->list, op->scratch);
  Constants preset = default_of(op, name, ATTRIBUTE_STRING);
  return slice_of(preset.count ? preset.strings[0] : "");
}

bool op_string_is(const Op *op, const char *name, const char *value) {
  return slice_is(op_string(op, name), value);
}

bool slice_is_in_any_case(Slice slice, const char *name) {
  return slice.length == strlen(name) && strncasecmp(slice.data, name, slice.length) == 0;
}

static const void *items_of(const Op *op, const Attribute *attribute, size_t *count) {
  const void *items = attribute->list.count ? list_items(op_model(op), attribute->list, op->scratch) : NULL;
  *count = items ? attribute->list.count : 0;
  return items;
}

Ints op_ints(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_INTS);
  Ints ints = {0};
  if (attribute) {
    ints.at = items_of(op, attribute, &ints.count);
    return ints;
  }
  Constants preset = default_of(op, name, ATTRIBUTE_INTS);
  return (Ints){preset.integers, preset.count};
}

Floats op_floats(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_FLOATS);
  Floats floats = {0};
  if (attribute) {
    floats.at = items_of(op, attribute, &floats.count);
    return floats;
  }
  Constants preset = default_of(op, name, ATTRIBUTE_FLOATS);
  return (Floats){preset.reals, preset.count};
}

Strings op_strings(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_STRINGS);
  Strings strings = {0};
  if (attribute) {
    strings.at = items_of(op, attribute, &strings.count);
    return strings;
  }
  Constants preset = default_of(op, name, ATTRIBUTE_STRINGS);
  Slice *slices = ARENA_NEW(op->scratch, Slice, preset.count);
  for (size_t i = 0; slices && i < preset.count; i++)
    slices[i] = slice_of(preset.strings[i]);
  return (Strings){slices, slices ? preset.count : 0};
}

List op_list(const Op *op, const char *name) {
  const Attribute *attribute = op_attribute(op, name);
  bool is_list = attribute && (attribute->type == ATTRIBUTE_INTS || attribute->type == ATTRIBUTE_FLOATS ||
                               attribute->type == ATTRIBUTE_STRINGS);
  return is_list ? attribute->list : (List){.count = 0};
}

const Tensor *op_tensor(const Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_TENSOR);
  return attribute && attribute->tensors.count ? attribute->tensors.at : NULL;
}

const Type *op_type_attribute(Op *op, const char *name) {
  const Attribute *attribute = typed(op, name, ATTRIBUTE_TYPE_PROTO);
  return attribute && attribute->types.count
             ? declared_type(op->inference, attribute->types.at, place_of_node(op->node))
             : NULL;
}

Element op_element_attribute(Op *op, Breach breach, const char *name, Element fallback) {
  int64_t number = op_int_or(op, name, fallback);
  Element element = element_from_number(number);
  if (!element && op_has_attribute(op, name)) {
    op_fail(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, "has %s=%" PRId64 ", which is no element type", name,
            number);
    op_help(op, "use a TensorProto.DataType number, such as 1 for float or 7 for int64");
  }
  return element;
}

static bool fail_range(Op *op, Breach breach, const char *attribute, const char *relation, int64_t value,
                       int64_t lowest, int64_t highest) {
  const char *range = highest == INT64_MAX
                          ? arena_format(op->scratch, "at least %" PRId64, lowest)
                          : arena_format(op->scratch, "from %" PRId64 " to %" PRId64, lowest, highest);
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, attribute,
             "attribute '%s' %s %" PRId64 ", but must be %s", attribute, relation, value, range ? range : "");
  op_help(op, "change '%s', or export the model again", attribute);
  return false;
}

bool op_require_between(Op *op, Breach breach, const char *attribute, int64_t lowest, int64_t highest) {
  const Attribute *given = op_attribute(op, attribute);
  if (!given)
    return true;
  bool is_list = given->type != ATTRIBUTE_INT;
  Ints values = is_list ? op_ints(op, attribute) : (Ints){&given->integer, 1};
  for (size_t i = 0; i < values.count; i++)
    if (values.at[i] < lowest || values.at[i] > highest)
      return fail_range(op, breach, attribute, is_list ? "has a member that is" : "is", values.at[i], lowest,
                        highest);
  return true;
}

bool op_require_at_least(Op *op, Breach breach, const char *attribute, int64_t lowest) {
  return op_require_between(op, breach, attribute, lowest, INT64_MAX);
}

bool op_require_flag(Op *op, const char *attribute) {
  return op_require_between(op, TOLERATED, attribute, 0, 1);
}

bool op_fail_length(Op *op, Breach breach, const char *attribute, int64_t length, int64_t needed,
                    const char *meaning) {
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, attribute,
             "attribute '%s' has %" PRId64 " member%s, but needs %" PRId64, attribute, length, PLURAL(length),
             needed);
  op_help(op, "'%s' must have %s", attribute, meaning);
  return false;
}

bool op_require_length(Op *op, Breach breach, const char *attribute, int64_t length, const char *meaning) {
  uint32_t count = op_list(op, attribute).count;
  return length < 0 || count == length || !op_has_attribute(op, attribute) ||
         op_fail_length(op, breach, attribute, count, length, meaning);
}
