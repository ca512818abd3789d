#include "schema/reader.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "schema/schema_json.h"

// Types.

typedef struct {
  TypeParameter at[LIMIT_TYPE_PARAMETERS];
  size_t count;
} TypeParameters;

// Advice for a name that is neither a type nor one of the parameters.
static const char *type_advice(SchemaReader *reader, const TypeParameters *types, const char *name) {
  Text advice = {.heap = reader->arena->heap};
  Suggestion suggestion = suggestion_for(slice_of(name));
  for (size_t i = 0; i < types->count; i++)
    if (types->at[i].name)
      suggestion_offer(&suggestion, slice_of(types->at[i].name));
  TypeSet all;
  for (TypeForm form = 0; form < FORM_COUNT; form++)
    all.elements[form] = ~(UINT64_C(1) << ELEMENT_UNDEFINED);
  for (size_t at = 0; type_set_next(&all, &at, &advice);)
    suggestion_offer(&suggestion, slice_of(text_finish(&advice, reader->arena)));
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
  if (types->count == LIMIT_TYPE_PARAMETERS)
    return json_file_fail(reader->file, blamed, NULL, "an operator can have at most %d different types",
                          LIMIT_TYPE_PARAMETERS);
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
    if (!read_type_set(reader, list, &set) || !reader_keep(reader, &name) ||
        !add_parameter(reader, types, name, &set, list))
      return false;
  }
  return true;
}

// An operand names a parameter, or a type that then becomes a parameter without a name.
static bool read_operand_type(SchemaReader *reader, const json_t *json, TypeParameters *types,
                              uint8_t *index) {
  const char *name = "";
  if (!reader_string(reader, json, "type", true, &name))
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
  bool is_read = reader_choice(reader, json, "shape", false, names, inputs->count, &index);
  output->shape_input = (uint8_t)(index + 1);
  return is_read;
}

// `inputs` is NULL while they are being read.
static bool read_operand(SchemaReader *reader, const json_t *list, size_t index, TypeParameters *types,
                         const OperandSchemas *inputs, OperandSchema *operand) {
  static const char *const keys[] = {"shape", "name", "description", "type", "option", "heterogeneous", NULL};
  const json_t *json = json_array_get(list, index);
  size_t option = OPERAND_SINGLE;
  if (!reader_item(reader, list, index, inputs ? keys : keys + 1, &operand->name) ||
      !reader_skip_string(reader, json, "description") ||
      !read_operand_type(reader, json, types, &operand->type) ||
      !reader_choice(reader, json, "option", false, schema_option_names, COUNT_OF(schema_option_names),
                     &option) ||
      !reader_flag(reader, json, "heterogeneous", &operand->is_heterogeneous))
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
  if (!reader_list(reader, json, key, &list))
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
  if (!reader_list(reader, json, keys->list, &list))
    return false;
  uint32_t count = (uint32_t)json_array_size(list);
  OperandSchema *items = ARENA_NEW(reader->arena, OperandSchema, count);
  if (!items)
    return false;
  for (size_t i = 0; i < count; i++)
    if (!read_operand(reader, list, i, types, inputs, &items[i]))
      return false;
  *operands = schema_implied_counts((OperandSchemas){.at = items, .count = count});
  return reader_count(reader, json, keys->fewest, 0, operands->most, &operands->fewest) &&
         reader_count(reader, json, keys->most, operands->fewest, operands->most, &operands->most) &&
         read_allowed_counts(reader, json, keys->counts, operands);
}

// Operators.

static bool read_identity(SchemaReader *reader, const json_t *json, Schema *schema) {
  const char *domain = "";
  uint32_t since = 1;
  if (!reader_string(reader, json, "domain", true, &domain) || !reader_name(reader, json, &schema->name) ||
      !reader_count(reader, json, "since", 1, INT32_MAX, &since))
    return false;
  schema->domain = schema_domain_key(slice_of(domain)).data;
  schema->since = (int32_t)since;
  return reader_keep(reader, &schema->domain);
}

bool reader_operator(SchemaReader *reader, const json_t *json, Schema *schema) {
  static const char *const keys[] = {
      "domain",           "name",     "since",       "description", "origin",        "link",
      "deprecated",       "function", "types",       "inputs",      "min_inputs",    "max_inputs",
      "input_counts",     "outputs",  "min_outputs", "max_outputs", "output_counts", "attributes",
      "other_attributes", NULL};
  *schema = (Schema){.origin = SCHEMA_CUSTOM};
  TypeParameters types = {0};
  if (!json_file_check_keys(reader->file, json, keys) || !read_identity(reader, json, schema) ||
      !reader_skip_string(reader, json, "description") || !reader_skip_string(reader, json, "origin") ||
      !reader_skip_string(reader, json, "link") ||
      !reader_flag(reader, json, "deprecated", &schema->is_deprecated) ||
      !reader_flag(reader, json, "function", &schema->has_function_body) ||
      !read_type_parameters(reader, json, &types) ||
      !read_operands(reader, json, &schema_input_keys, &types, NULL, &schema->inputs) ||
      !read_operands(reader, json, &schema_output_keys, &types, &schema->inputs, &schema->outputs) ||
      !reader_attributes(reader, json, schema))
    return false;
  schema->types = arena_copy(reader->arena, types.at, types.count, sizeof *types.at);
  schema->type_count = (uint16_t)types.count;
  return schema->types != NULL;
}
