#include "schema/schema_json.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/suggest.h"

// Members of any object. An optional one that is absent leaves the result as it is.

static bool read_string(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                        const char **string) {
  json_t *member;
  if (!json_file_member(reader->file, object, key, JSON_STRING, is_required, &member))
    return false;
  if (member)
    *string = json_string_value(member);
  return true;
}

// Makes a string of the file outlive it.
static bool keep(SchemaReader *reader, const char **string) {
  *string = arena_string(reader->arena, slice_of(*string));
  return *string != NULL;
}

static bool read_name(SchemaReader *reader, const json_t *object, const char **name) {
  if (!read_string(reader, object, "name", true, name))
    return false;
  return **name ? keep(reader, name) : json_file_fail(reader->file, object, "name", "'name' is empty");
}

// For what only people read.
static bool skip_string(SchemaReader *reader, const json_t *object, const char *key) {
  const char *ignored;
  return read_string(reader, object, key, false, &ignored);
}

static bool read_flag(SchemaReader *reader, const json_t *object, const char *key, bool *flag) {
  json_t *member;
  bool is_read = json_file_member(reader->file, object, key, JSON_TRUE, false, &member);
  *flag = json_is_true(member);
  return is_read;
}

static bool read_count(SchemaReader *reader, const json_t *object, const char *key, uint32_t lowest,
                       uint32_t highest, uint32_t *count) {
  json_t *member;
  if (!json_file_member(reader->file, object, key, JSON_INTEGER, false, &member))
    return false;
  json_int_t number = member ? json_integer_value(member) : *count;
  if (number < lowest || number > highest)
    return json_file_fail(reader->file, object, key, "'%s' must be from %u to %u, not %lld", key, lowest,
                          highest, (long long)number);
  *count = (uint32_t)number;
  return true;
}

static bool read_list(SchemaReader *reader, const json_t *object, const char *key, json_t **list) {
  if (!json_file_member(reader->file, object, key, JSON_ARRAY, false, list))
    return false;
  return json_array_size(*list) <= LIMIT_SCHEMA_ITEMS ||
         json_file_fail(reader->file, object, key, "'%s' has %zu items, but the limit is %d", key,
                        json_array_size(*list), LIMIT_SCHEMA_ITEMS);
}

// Where in `list` the object of that name is, among the first `count`; `count` if nowhere.
static size_t index_of_name(const json_t *list, size_t count, const char *name) {
  size_t index = 0;
  while (index < count &&
         strcmp(json_string_value(json_object_get(json_array_get(list, index), "name")), name) != 0)
    index++;
  return index;
}

// What operands and attributes start with: an object with known keys and a name of its own.
static bool read_item(SchemaReader *reader, const json_t *list, size_t index, const char *const *keys,
                      const char **name) {
  const json_t *item = json_array_get(list, index);
  if (!json_is_object(item))
    return json_file_fail_at(reader->file, list, index, "this must be an object with a 'name' and a 'type'");
  if (!json_file_check_keys(reader->file, item, keys) || !read_name(reader, item, name))
    return false;
  return index_of_name(list, index, *name) == index ||
         json_file_fail(reader->file, item, "name", "the name '%s' occurs twice in this list", *name);
}

// Reads a string that must be one of `choices`. If it is absent, `*index` stays.
static bool read_choice(SchemaReader *reader, const json_t *object, const char *key, bool is_required,
                        const char *const *choices, size_t count, size_t *index) {
  const char *word = NULL;
  if (!read_string(reader, object, key, is_required, &word))
    return false;
  if (!word)
    return true;
  Suggestion suggestion = suggestion_for(slice_of(word));
  for (*index = 0; *index < count; ++*index) {
    if (strcmp(word, choices[*index]) == 0)
      return true;
    suggestion_offer(&suggestion, slice_of(choices[*index]));
  }
  Text advice = {.heap = reader->arena->heap};
  if (suggestion.best.data)
    text_format(&advice, "did you mean '%s'?", suggestion.best.data);
  for (size_t i = 0; i < count && !suggestion.best.data; i++)
    text_format(&advice, "%s'%s'", i == 0 ? "write " : i + 1 < count ? ", " : " or ", choices[i]);
  json_file_fail(reader->file, object, key, "'%s' cannot be '%s'; %s", key, word,
                 count ? text_string(&advice) : "there is nothing for it to name");
  text_free(&advice);
  return false;
}

// Types.

typedef struct {
  TypeParameter at[SCHEMA_MOST_TYPE_PARAMETERS];
  size_t count;
} TypeParameters;

// Advice for a name that is neither a type nor one of the parameters.
static const char *type_advice(SchemaReader *reader, const TypeParameters *types, const char *name) {
  Text advice = {.heap = reader->arena->heap};
  Suggestion suggestion = suggestion_for(slice_of(name));
  for (size_t i = 0; i < types->count; i++)
    if (types->at[i].name)
      suggestion_offer(&suggestion, slice_of(types->at[i].name));
  for (TypeForm form = 0; form < FORM_COUNT; form++)
    for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++) {
      Text candidate = {.heap = advice.heap};
      type_form_add_name(&candidate, form, element);
      suggestion_offer(&suggestion, slice_of(text_finish(&candidate, reader->arena)));
    }
  if (element_named(slice_of(name)))
    text_format(&advice, "did you mean 'tensor(%s)'?", name);
  else if (strstr(name, "float32") || strstr(name, "float64"))
    text_add(&advice, "ONNX spells these 'tensor(float)' and 'tensor(double)'");
  else if (suggestion.best.data)
    text_format(&advice, "did you mean '%s'?", suggestion.best.data);
  else
    text_add(&advice, "a type looks like 'tensor(float)' or 'seq(tensor(int64))'");
  return text_finish(&advice, reader->arena);
}

static bool add_parameter(SchemaReader *reader, TypeParameters *types, const char *name, const TypeSet *set,
                          const json_t *blamed) {
  if (types->count == SCHEMA_MOST_TYPE_PARAMETERS)
    return json_file_fail(reader->file, blamed, NULL, "an operator can have at most %d different types",
                          SCHEMA_MOST_TYPE_PARAMETERS);
  const TypeSet *copy = arena_copy(reader->arena, set, 1, sizeof *set);
  types->at[types->count++] = (TypeParameter){name, copy};
  return copy != NULL;
}

static bool read_type_set(SchemaReader *reader, const json_t *list, TypeSet *set) {
  size_t index;
  const json_t *member;
  json_array_foreach(list, index, member) {
    const char *name = json_string_value(member);
    if (!name)
      return json_file_fail_at(reader->file, list, index,
                               "a type must be a string, such as \"tensor(float)\"");
    if (!type_set_add_named(set, slice_of(name)))
      return json_file_fail_at(reader->file, list, index, "unknown type '%s'; %s", name,
                               type_advice(reader, &(TypeParameters){0}, name));
  }
  return true;
}

static bool read_type_parameters(SchemaReader *reader, const json_t *json, TypeParameters *types) {
  json_t *parameters, *list;
  if (!json_file_member(reader->file, json, "types", JSON_OBJECT, false, &parameters))
    return false;
  const char *key;
  json_object_foreach(parameters, key, list) {
    if (!json_array_size(list))
      return json_file_fail(reader->file, parameters, key, "'%s' must be a list of one or more types", key);
    TypeSet set = {0};
    const char *name = key;
    if (!read_type_set(reader, list, &set) || !keep(reader, &name) ||
        !add_parameter(reader, types, name, &set, list))
      return false;
  }
  return true;
}

// An operand names a parameter, or a type that then becomes a parameter without a name.
static bool read_operand_type(SchemaReader *reader, const json_t *json, TypeParameters *types,
                              uint8_t *index) {
  const char *name = "";
  if (!read_string(reader, json, "type", true, &name))
    return false;
  TypeSet set = {0};
  bool is_type = type_set_add_named(&set, slice_of(name));
  for (*index = 0; *index < types->count; ++*index) {
    const TypeParameter *known = &types->at[*index];
    if (known->name ? strcmp(known->name, name) == 0 : memcmp(known->allowed, &set, sizeof set) == 0)
      return true;
  }
  if (is_type)
    return add_parameter(reader, types, NULL, &set, json);
  return json_file_fail(reader->file, json, "type",
                        "'%s' is neither a key of this operator's 'types' nor a type; %s", name,
                        type_advice(reader, types, name));
}

// Operands.

static bool read_shape_input(SchemaReader *reader, const json_t *json, const OperandSchemas *inputs,
                             OperandSchema *output) {
  const char *names[LIMIT_SCHEMA_ITEMS];
  for (size_t i = 0; i < inputs->count; i++)
    names[i] = inputs->at[i].name;
  size_t index = SIZE_MAX;
  bool is_read = read_choice(reader, json, "shape", false, names, inputs->count, &index);
  output->shape_input = (uint8_t)(index + 1);
  return is_read;
}

// `inputs` is NULL while they are being read.
static bool read_operand(SchemaReader *reader, const json_t *list, size_t index, TypeParameters *types,
                         const OperandSchemas *inputs, OperandSchema *operand) {
  static const char *const keys[] = {"shape", "name", "description", "type", "option", "heterogeneous", NULL};
  const json_t *json = json_array_get(list, index);
  size_t option = OPERAND_SINGLE;
  if (!read_item(reader, list, index, inputs ? keys : keys + 1, &operand->name) ||
      !skip_string(reader, json, "description") || !read_operand_type(reader, json, types, &operand->type) ||
      !read_choice(reader, json, "option", false, schema_option_names, COUNT_OF(schema_option_names),
                   &option) ||
      !read_flag(reader, json, "heterogeneous", &operand->is_heterogeneous))
    return false;
  operand->option = (uint8_t)option;
  if (option == OPERAND_VARIADIC && index + 1 < json_array_size(list))
    return json_file_fail(reader->file, json, "option", "only the last of a list can be variadic");
  if (operand->is_heterogeneous && option != OPERAND_VARIADIC)
    return json_file_fail(reader->file, json, "heterogeneous",
                          "'heterogeneous' needs \"option\": \"variadic\"");
  return !inputs || read_shape_input(reader, json, inputs, operand);
}

static bool read_allowed_counts(SchemaReader *reader, const json_t *json, const char *key,
                                OperandSchemas *operands) {
  enum { HIGHEST_BIT = 31 };
  json_t *list, *member;
  if (!read_list(reader, json, key, &list))
    return false;
  if (list && !json_array_size(list))
    return json_file_fail(reader->file, json, key, "'%s' is empty; leave it out to allow every count", key);
  uint32_t highest = operands->most < HIGHEST_BIT ? operands->most : HIGHEST_BIT;
  size_t index;
  json_array_foreach(list, index, member) {
    json_int_t count = json_integer_value(member);
    if (!json_is_integer(member) || count < operands->fewest || count > highest)
      return json_file_fail_at(reader->file, list, index, "each of '%s' must be an integer from %u to %u",
                               key, operands->fewest, highest);
    operands->allowed_counts |= UINT32_C(1) << count;
  }
  return true;
}

static bool read_operands(SchemaReader *reader, const json_t *json, const OperandKeys *keys,
                          TypeParameters *types, const OperandSchemas *inputs, OperandSchemas *operands) {
  json_t *list;
  if (!read_list(reader, json, keys->list, &list))
    return false;
  uint32_t count = (uint32_t)json_array_size(list);
  OperandSchema *items = ARENA_NEW(reader->arena, OperandSchema, count);
  if (!items)
    return false;
  for (size_t i = 0; i < count; i++)
    if (!read_operand(reader, list, i, types, inputs, &items[i]))
      return false;
  *operands = schema_implied_counts((OperandSchemas){.at = items, .count = count});
  return read_count(reader, json, keys->fewest, 0, operands->most, &operands->fewest) &&
         read_count(reader, json, keys->most, operands->fewest, operands->most, &operands->most) &&
         read_allowed_counts(reader, json, keys->counts, operands);
}

// Attributes.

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

// `json` is one constant or a list of them, already checked.
static bool keep_constants(SchemaReader *reader, AttributeType type, const json_t *json,
                           Constants *constants) {
  size_t count = json_is_array(json) ? json_array_size(json) : 1;
  void *items = ARENA_NEW(reader->arena, int64_t, count); // the largest of the three kinds
  if (!items)
    return false;
  *constants = (Constants){.integers = items, .count = (uint32_t)count};
  for (size_t i = 0; i < count; i++) {
    const json_t *member = json_is_array(json) ? json_array_get(json, i) : json;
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
  if (is_list && !read_list(reader, json, key, &value))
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
  return keep_constants(reader, type, value, constants);
}

static bool is_allowed(AttributeType type, const Constants *allowed, const Constants *values, size_t index) {
  for (size_t i = 0; i < allowed->count; i++)
    if (type == ATTRIBUTE_INT     ? allowed->integers[i] == values->integers[index]
        : type == ATTRIBUTE_FLOAT ? allowed->reals[i] == values->reals[index]
                                  : strcmp(allowed->strings[i], values->strings[index]) == 0)
      return true;
  return !allowed->count;
}

static bool read_attribute_values(SchemaReader *reader, const json_t *json, AttributeSchema *attribute) {
  AttributeType type = schema_constant_type(attribute->type);
  if (!read_constants(reader, json, "default", type, type != attribute->type, &attribute->default_value) ||
      !read_constants(reader, json, "values", type, true, &attribute->allowed))
    return false;
  attribute->has_default = json_object_get(json, "default") != NULL;
  if (attribute->has_default && attribute->is_required)
    return json_file_fail(reader->file, json, "default",
                          "a required attribute cannot have a default; keep one");
  if (json_object_get(json, "values") && !attribute->allowed.count)
    return json_file_fail(reader->file, json, "values",
                          "'values' is empty; leave it out to allow every value");
  for (size_t i = 0; i < attribute->default_value.count; i++)
    if (!is_allowed(type, &attribute->allowed, &attribute->default_value, i))
      return json_file_fail(reader->file, json, "default",
                            "the default is not among the attribute's 'values'");
  return true;
}

static bool read_attribute(SchemaReader *reader, const json_t *list, size_t index,
                           AttributeSchema *attribute) {
  static const char *const keys[] = {"name", "description", "type", "required", "default", "values", NULL};
  const char *type_names[ATTRIBUTE_TYPE_COUNT - ATTRIBUTE_FLOAT];
  for (size_t i = 0; i < COUNT_OF(type_names); i++)
    type_names[i] = attribute_type_name((AttributeType)(ATTRIBUTE_FLOAT + i));

  const json_t *json = json_array_get(list, index);
  size_t type = 0;
  attribute->description = "";
  if (!read_item(reader, list, index, keys, &attribute->name) ||
      !read_string(reader, json, "description", false, &attribute->description) ||
      !keep(reader, &attribute->description) ||
      !read_choice(reader, json, "type", true, type_names, COUNT_OF(type_names), &type) ||
      !read_flag(reader, json, "required", &attribute->is_required))
    return false;
  attribute->type = (uint8_t)(ATTRIBUTE_FLOAT + type);
  return read_attribute_values(reader, json, attribute);
}

static int compare_attributes(const void *a, const void *b) {
  return strcmp(((const AttributeSchema *)a)->name, ((const AttributeSchema *)b)->name);
}

static bool read_attributes(SchemaReader *reader, const json_t *json, Schema *schema) {
  json_t *list;
  if (!read_list(reader, json, "attributes", &list))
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
  return read_flag(reader, json, "other_attributes", &schema->takes_any_attribute);
}

// Operators.

static bool read_identity(SchemaReader *reader, const json_t *json, Schema *schema) {
  const char *domain = "";
  uint32_t since = 1;
  if (!read_string(reader, json, "domain", true, &domain) || !read_name(reader, json, &schema->name) ||
      !read_count(reader, json, "since", 1, INT32_MAX, &since))
    return false;
  schema->domain = schema_domain_key(slice_of(domain)).data;
  schema->since = (int32_t)since;
  return keep(reader, &schema->domain);
}

bool schema_from_json(SchemaReader *reader, const json_t *json, Schema *schema) {
  static const char *const keys[] = {
      "domain",           "name",     "since",       "description", "origin",        "link",
      "deprecated",       "function", "types",       "inputs",      "min_inputs",    "max_inputs",
      "input_counts",     "outputs",  "min_outputs", "max_outputs", "output_counts", "attributes",
      "other_attributes", NULL};
  *schema = (Schema){.origin = SCHEMA_CUSTOM};
  TypeParameters types = {0};
  if (!json_file_check_keys(reader->file, json, keys) || !read_identity(reader, json, schema) ||
      !skip_string(reader, json, "description") || !skip_string(reader, json, "origin") ||
      !skip_string(reader, json, "link") || !read_flag(reader, json, "deprecated", &schema->is_deprecated) ||
      !read_flag(reader, json, "function", &schema->has_function_body) ||
      !read_type_parameters(reader, json, &types) ||
      !read_operands(reader, json, &schema_input_keys, &types, NULL, &schema->inputs) ||
      !read_operands(reader, json, &schema_output_keys, &types, &schema->inputs, &schema->outputs) ||
      !read_attributes(reader, json, schema))
    return false;
  schema->types = arena_copy(reader->arena, types.at, types.count, sizeof *types.at);
  schema->type_count = (uint16_t)types.count;
  return schema->types != NULL;
}
