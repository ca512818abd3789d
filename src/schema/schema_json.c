#include "schema/schema_json.h"

#include "schema/schema_file.h"

const OperandKeys schema_input_keys = {"inputs", "min_inputs", "max_inputs", "input_counts"};
const OperandKeys schema_output_keys = {"outputs", "min_outputs", "max_outputs", "output_counts"};
const char *const schema_option_names[] = {
    [OPERAND_SINGLE] = "single", [OPERAND_OPTIONAL] = "optional", [OPERAND_VARIADIC] = "variadic"};

OperandSchemas schema_implied_counts(OperandSchemas operands) {
  OperandSchemas implied = {.at = operands.at, .count = operands.count};
  for (uint32_t i = 0; i < operands.count; i++) {
    if (operands.at[i].option != OPERAND_OPTIONAL)
      implied.fewest = i + 1;
    implied.most = operands.at[i].option == OPERAND_VARIADIC ? SCHEMA_UNBOUNDED : i + 1;
  }
  return implied;
}

static void write_flag(JsonWriter *writer, const char *key, bool is_set) {
  if (is_set)
    write_boolean(writer, key, true);
}

static void write_type_names(JsonWriter *writer, const char *key, const TypeSet *set) {
  Text name = {.heap = writer->out->heap};
  for (size_t at = 0; type_set_next(set, &at, &name); text_clear(&name))
    write_bytes(writer, key, text_slice(&name));
  text_free(&name);
}

static void write_types(JsonWriter *writer, const char *key, const TypeSet *set) {
  write_list(writer, key);
  write_type_names(writer, NULL, set);
  write_end(writer);
}

static void write_operands(JsonWriter *writer, const Schema *schema, const OperandSchemas *operands,
                           const OperandKeys *keys, bool is_substance) {
  write_list(writer, keys->list);
  for (size_t i = 0; i < operands->count; i++) {
    const OperandSchema *operand = &operands->at[i];
    const TypeParameter *parameter = &schema->types[operand->type];
    write_object(writer, NULL);
    write_string(writer, "name", operand->name);
    if (parameter->name)
      write_string(writer, "type", parameter->name);
    if (!parameter->name || is_substance)
      write_type_names(writer, "type", parameter->allowed);
    if (operand->option != OPERAND_SINGLE)
      write_string(writer, "option", schema_option_names[operand->option]);
    write_flag(writer, "heterogeneous", operand->is_heterogeneous);
    if (operand->shape_input)
      write_string(writer, "shape", schema->inputs.at[operand->shape_input - 1].name);
    write_end(writer);
  }
  write_end(writer);
  OperandSchemas implied = schema_implied_counts(*operands);
  if (operands->fewest != implied.fewest)
    write_integer(writer, keys->fewest, operands->fewest);
  if (operands->most != implied.most)
    write_integer(writer, keys->most, operands->most);
  if (!operands->allowed_counts)
    return;
  write_list(writer, keys->counts);
  for (uint32_t rest = operands->allowed_counts; rest; rest &= rest - 1)
    write_integer(writer, NULL, __builtin_ctz(rest));
  write_end(writer);
}

static void write_constant(JsonWriter *writer, const char *key, AttributeType type, Constants constants,
                           size_t index) {
  if (schema_constant_type(type) == ATTRIBUTE_INT)
    write_integer(writer, key, constants.integers[index]);
  else if (schema_constant_type(type) == ATTRIBUTE_FLOAT)
    write_real(writer, key, constants.reals[index]);
  else
    write_string(writer, key, constants.strings[index]);
}

static void write_constants(JsonWriter *writer, const char *key, AttributeType type, Constants constants,
                            size_t first) {
  write_list(writer, key);
  for (size_t i = first; i < constants.count; i++)
    write_constant(writer, NULL, type, constants, i);
  write_end(writer);
}

static void write_attribute(JsonWriter *writer, const AttributeSchema *attribute, bool is_substance) {
  AttributeType type = attribute->type;
  write_object(writer, NULL);
  write_string(writer, "name", attribute->name);
  write_unless_empty(writer, "description", slice_of(is_substance ? "" : attribute->description));
  write_string(writer, "type", attribute_type_name(type));
  write_boolean(writer, "required", attribute->is_required);
  if (attribute->has_default && schema_constant_type(type) == type)
    write_constant(writer, "default", type, attribute->default_value, 0);
  else if (attribute->has_default)
    write_constants(writer, "default", type, attribute->default_value, 0);
  if (attribute->listed_count)
    write_constants(writer, "values", type, schema_listed_values(attribute), 0);
  write_flag(writer, "tolerated", attribute->listed_count && !attribute->allowed.count);
  if (attribute->listed_count && attribute->allowed.count > attribute->listed_count)
    write_constants(writer, "tolerated", type, attribute->allowed, attribute->listed_count);
  write_end(writer);
}

void schema_write(JsonWriter *writer, const Schema *schema, bool is_substance) {
  static const char *const origins[] = {[SCHEMA_STANDARD] = "standard",
                                        [SCHEMA_VENDOR] = "vendor",
                                        [SCHEMA_RUNTIME_ONLY] = "runtime-only",
                                        [SCHEMA_CUSTOM] = "custom"};
  write_object(writer, NULL);
  write_string(writer, "domain", schema->domain);
  write_string(writer, "name", schema->name);
  write_integer(writer, "since", schema->since);
  if (!is_substance) {
    Text link = {.heap = writer->out->heap};
    schema_add_link(&link, schema);
    write_string(writer, "origin", origins[schema->origin]);
    write_unless_empty(writer, "link", text_slice(&link));
    text_free(&link);
  }
  write_flag(writer, "deprecated", schema->is_deprecated);
  write_flag(writer, "function", schema->has_function_body);
  // Their order is no part of the substance, which has them with the operands.
  write_object(writer, "types");
  for (size_t i = 0; !is_substance && i < schema->type_count; i++)
    if (schema->types[i].name)
      write_types(writer, schema->types[i].name, schema->types[i].allowed);
  write_end(writer);
  write_operands(writer, schema, &schema->inputs, &schema_input_keys, is_substance);
  write_operands(writer, schema, &schema->outputs, &schema_output_keys, is_substance);
  write_list(writer, "attributes");
  for (size_t i = 0; i < schema->attribute_count; i++)
    write_attribute(writer, &schema->attributes[i], is_substance);
  write_end(writer);
  write_flag(writer, "other_attributes", schema->takes_any_attribute);
  write_end(writer);
}
