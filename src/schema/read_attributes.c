#include "schema/reader.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/limits.h"

// FLT_MAX prints as a decimal that is a little larger, and rounds back to it.
static bool to_float(const json_t *json, float *real) {
  double number = json_number_value(json), overflow = 0x1.ffffffp127;
  *real = fabs(number) > FLT_MAX ? copysignf(FLT_MAX, number < 0 ? -1 : 1) : (float)number;
  return json_is_number(json) && fabs(number) < overflow;
}

static bool is_constant(AttributeType type, const json_t *json) {
  float real;
  if (type == ATTRIBUTE_FLOAT)
    return to_float(json, &real);
  return type == ATTRIBUTE_INT ? json_is_integer(json) : json_is_string(json);
}

static const char *constant_noun(AttributeType type) {
  if (type == ATTRIBUTE_FLOAT)
    return "a number that fits a float";
  return type == ATTRIBUTE_INT ? "an integer" : "a string";
}

// Adds one constant or a list of them, already checked.
static bool add_constants(SchemaReader *reader, AttributeType type, const json_t *json,
                          Constants *constants) {
  size_t size = type == ATTRIBUTE_INT     ? sizeof(int64_t)
                : type == ATTRIBUTE_FLOAT ? sizeof(float)
                                          : sizeof(char *);
  size_t first = constants->count, count = first + (json_is_array(json) ? json_array_size(json) : 1);
  void *items = arena_array(reader->arena, count, size);
  if (!items)
    return false;
  if (first)
    memcpy(items, constants->integers, first * size);
  *constants = (Constants){.integers = items, .count = (uint32_t)count};
  for (size_t i = first; i < count; i++) {
    const json_t *member = json_is_array(json) ? json_array_get(json, i - first) : json;
    if (type == ATTRIBUTE_INT)
      ((int64_t *)items)[i] = json_integer_value(member);
    else if (type == ATTRIBUTE_FLOAT)
      to_float(member, (float *)items + i);
    else
      ((const char **)items)[i] = arena_string(reader->arena, slice_of(json_string_value(member)));
  }
  return !reader->arena->heap->exhausted;
}

static bool read_constants(SchemaReader *reader, const json_t *json, const char *key, AttributeType type,
                           bool is_list, Constants *constants) {
  json_t *value = json_object_get(json, key), *member;
  if (!value)
    return true;
  if (!type)
    return json_file_fail(reader->file, json, key,
                          "'%s' is only for the types int, float, string, ints, floats and strings", key);
  if (is_list && !reader_list(reader, json, key, &value))
    return false;
  if (!is_list && !is_constant(type, value))
    return json_file_fail(reader->file, json, key, "'%s' must be %s, to fit the attribute's type", key,
                          constant_noun(type));
  size_t index;
  json_array_foreach(value, index, member) {
    if (!is_constant(type, member))
      return json_file_fail_at(reader->file, value, index,
                               "each of '%s' must be %s, to fit the attribute's type", key,
                               constant_noun(type));
  }
  return add_constants(reader, type, value, constants);
}

static bool is_allowed(AttributeType type, const Constants *allowed, const Constants *values, size_t index) {
  for (size_t i = 0; i < allowed->count; i++)
    if (type == ATTRIBUTE_INT     ? allowed->integers[i] == values->integers[index]
        : type == ATTRIBUTE_FLOAT ? allowed->reals[i] == values->reals[index]
                                  : strcmp(allowed->strings[i], values->strings[index]) == 0)
      return true;
  return !allowed->count;
}

static bool read_values(SchemaReader *reader, const json_t *json, AttributeSchema *attribute) {
  AttributeType type = schema_constant_type(attribute->type);
  if (!read_constants(reader, json, "values", type, true, &attribute->allowed))
    return false;
  _Static_assert(LIMIT_SCHEMA_ITEMS <= UINT8_MAX, "the count must fit a byte");
  attribute->listed_count = (uint8_t)attribute->allowed.count;
  if (json_object_get(json, "values") && !attribute->listed_count)
    return json_file_fail(reader->file, json, "values",
                          "'values' is empty; leave it out to allow every value");

  const json_t *tolerated = json_object_get(json, "tolerated");
  if (tolerated && !attribute->listed_count)
    return json_file_fail(reader->file, json, "tolerated", "'tolerated' needs 'values'");
  if (json_is_true(tolerated))
    attribute->allowed.count = 0;
  return json_is_boolean(tolerated) ||
         read_constants(reader, json, "tolerated", type, true, &attribute->allowed);
}

static bool read_default(SchemaReader *reader, const json_t *json, AttributeSchema *attribute) {
  AttributeType type = schema_constant_type(attribute->type);
  if (!read_constants(reader, json, "default", type, type != attribute->type, &attribute->default_value))
    return false;
  attribute->has_default = json_object_get(json, "default") != NULL;
  if (attribute->has_default && attribute->is_required)
    return json_file_fail(reader->file, json, "default",
                          "a required attribute cannot have a default; keep one");
  for (size_t i = 0; i < attribute->default_value.count; i++)
    if (!is_allowed(type, &attribute->allowed, &attribute->default_value, i))
      return json_file_fail(reader->file, json, "default",
                            "the default is not among the attribute's 'values'");
  return true;
}

static bool read_attribute(SchemaReader *reader, const json_t *list, size_t index,
                           AttributeSchema *attribute) {
  static const char *const keys[] = {"name",    "description", "type",      "required",
                                     "default", "values",      "tolerated", NULL};
  const char *type_names[ATTRIBUTE_TYPE_COUNT - ATTRIBUTE_FLOAT];
  for (size_t i = 0; i < COUNT_OF(type_names); i++)
    type_names[i] = attribute_type_name((AttributeType)(ATTRIBUTE_FLOAT + i));

  const json_t *json = json_array_get(list, index);
  size_t type = 0;
  attribute->description = "";
  if (!reader_item(reader, list, index, keys, &attribute->name) ||
      !reader_string(reader, json, "description", false, &attribute->description) ||
      !reader_keep(reader, &attribute->description) ||
      !reader_choice(reader, json, "type", true, type_names, COUNT_OF(type_names), &type) ||
      !reader_flag(reader, json, "required", &attribute->is_required))
    return false;
  attribute->type = (uint8_t)(ATTRIBUTE_FLOAT + type);
  return read_values(reader, json, attribute) && read_default(reader, json, attribute);
}

static int compare_attributes(const void *a, const void *b) {
  return strcmp(((const AttributeSchema *)a)->name, ((const AttributeSchema *)b)->name);
}

bool reader_attributes(SchemaReader *reader, const json_t *json, Schema *schema) {
  json_t *list;
  if (!reader_list(reader, json, "attributes", &list))
    return false;
  size_t count = json_array_size(list);
  AttributeSchema *attributes = ARENA_NEW(reader->arena, AttributeSchema, count);
  if (!attributes)
    return false;
  for (size_t i = 0; i < count; i++)
    if (!read_attribute(reader, list, i, &attributes[i]))
      return false;
  qsort(attributes, count, sizeof *attributes, compare_attributes);
  schema->attributes = attributes;
  schema->attribute_count = (uint16_t)count;
  return reader_flag(reader, json, "other_attributes", &schema->takes_any_attribute);
}
