#include "schema/schema_json.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_build.h"
#include "base/utf8.h"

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

AttributeType schema_constant_type(AttributeType type) {
  switch (type) {
  case ATTRIBUTE_INT:
  case ATTRIBUTE_INTS:
    return ATTRIBUTE_INT;
  case ATTRIBUTE_FLOAT:
  case ATTRIBUTE_FLOATS:
    return ATTRIBUTE_FLOAT;
  case ATTRIBUTE_STRING:
  case ATTRIBUTE_STRINGS:
    return ATTRIBUTE_STRING;
  default:
    return ATTRIBUTE_UNDEFINED;
  }
}

static void put_flag(Heap *heap, json_t *object, const char *key, bool is_set) {
  if (is_set)
    json_put(heap, object, key, json_true());
}

static json_t *finish_string(Text *text) {
  json_t *string = json_string(text_string(text));
  text_free(text);
  return string;
}

static json_t *type_names(Heap *heap, const TypeSet *set) {
  json_t *names = json_array();
  for (TypeForm form = 0; form < FORM_COUNT; form++)
    for (Element element = 0; element < ELEMENT_COUNT; element++)
      if (set->elements[form] >> element & 1) {
        Text name = {.heap = heap};
        type_form_add_name(&name, form, element);
        json_push(heap, names, finish_string(&name));
      }
  return names;
}

static json_t *type_parameters(Heap *heap, const Schema *schema) {
  json_t *types = json_object();
  for (size_t i = 0; i < schema->type_count; i++)
    if (schema->types[i].name)
      json_put(heap, types, schema->types[i].name, type_names(heap, schema->types[i].allowed));
  return types;
}

static json_t *operand_type(Heap *heap, const TypeParameter *parameter) {
  if (parameter->name)
    return json_string(parameter->name);
  json_t *names = type_names(heap, parameter->allowed);
  json_t *only = json_incref(json_array_get(names, 0));
  json_decref(names);
  return only;
}

static json_t *operand_to_json(Heap *heap, const Schema *schema, const OperandSchema *operand) {
  json_t *json = json_object();
  json_put(heap, json, "name", json_string(operand->name));
  json_put(heap, json, "type", operand_type(heap, &schema->types[operand->type]));
  if (operand->option != OPERAND_SINGLE)
    json_put(heap, json, "option", json_string(schema_option_names[operand->option]));
  put_flag(heap, json, "heterogeneous", operand->is_heterogeneous);
  if (operand->shape_input)
    json_put(heap, json, "shape", json_string(schema->inputs.at[operand->shape_input - 1].name));
  return json;
}

static void put_operands(Heap *heap, json_t *json, const Schema *schema, const OperandSchemas *operands,
                         const OperandKeys *keys) {
  json_t *list = json_array();
  for (size_t i = 0; i < operands->count; i++)
    json_push(heap, list, operand_to_json(heap, schema, &operands->at[i]));
  json_put(heap, json, keys->list, list);

  OperandSchemas implied = schema_implied_counts(*operands);
  if (operands->fewest != implied.fewest)
    json_put(heap, json, keys->fewest, json_integer(operands->fewest));
  if (operands->most != implied.most)
    json_put(heap, json, keys->most, json_integer(operands->most));
  if (!operands->allowed_counts)
    return;
  json_t *counts = json_array();
  for (uint32_t rest = operands->allowed_counts; rest; rest &= rest - 1)
    json_push(heap, counts, json_integer(__builtin_ctz(rest)));
  json_put(heap, json, keys->counts, counts);
}

// The shortest decimal that reads back as the same float: 0.01, not 0.009999999776.
static json_t *real_to_json(float real) {
  char digits[32];
  for (int precision = 1; precision <= FLT_DECIMAL_DIG; precision++) {
    (void)snprintf(digits, sizeof digits, "%.*g", precision, (double)real);
    if (strtof(digits, NULL) == real)
      break;
  }
  return json_real(strtod(digits, NULL));
}

static json_t *constant_to_json(AttributeType type, const Constants *constants, size_t index) {
  if (schema_constant_type(type) == ATTRIBUTE_INT)
    return json_integer(constants->integers[index]);
  if (schema_constant_type(type) == ATTRIBUTE_FLOAT)
    return real_to_json(constants->reals[index]);
  return json_string(constants->strings[index]);
}

static json_t *constants_to_json(Heap *heap, AttributeType type, const Constants *constants, size_t first) {
  json_t *list = json_array();
  for (size_t i = first; i < constants->count; i++)
    json_push(heap, list, constant_to_json(type, constants, i));
  return list;
}

static void put_values(Heap *heap, json_t *json, const AttributeSchema *attribute) {
  Constants listed = schema_listed_values(attribute);
  if (!listed.count)
    return;
  json_put(heap, json, "values", constants_to_json(heap, attribute->type, &listed, 0));
  put_flag(heap, json, "tolerated", !attribute->allowed.count);
  if (attribute->allowed.count > listed.count)
    json_put(heap, json, "tolerated",
             constants_to_json(heap, attribute->type, &attribute->allowed, listed.count));
}

static json_t *attribute_to_json(Heap *heap, const AttributeSchema *attribute) {
  AttributeType type = attribute->type;
  json_t *json = json_object();
  json_put(heap, json, "name", json_string(attribute->name));
  if (*attribute->description)
    json_put(heap, json, "description", json_string(attribute->description));
  json_put(heap, json, "type", json_string(attribute_type_name(type)));
  json_put(heap, json, "required", json_boolean(attribute->is_required));
  if (attribute->has_default)
    json_put(heap, json, "default",
             schema_constant_type(type) == type
                 ? constant_to_json(type, &attribute->default_value, 0)
                 : constants_to_json(heap, type, &attribute->default_value, 0));
  put_values(heap, json, attribute);
  return json;
}

// "ai.onnx.ml" has its pages under "onnx_aionnxml_". In the default domain each version has an anchor.
static void add_standard_link(Text *link, const Schema *schema) {
  text_add(link, "https://onnx.ai/onnx/operators/onnx_");
  for (const char *letter = schema->domain; *letter; letter++)
    text_add_slice(link, (Slice){letter, *letter != '.'});
  text_format(link, "_%s.html", schema->name);
  if (*schema->domain)
    return;
  text_add(link, "#");
  for (const char *letter = schema->name; *letter; letter++)
    text_format(link, "%c", ascii_lower(*letter));
  text_format(link, "-%d", (int)schema->since);
}

// ONNX Runtime publishes no page for its layout domains, or for what it adds to the default one.
static void put_link(Heap *heap, json_t *json, const Schema *schema) {
  Text link = {.heap = heap};
  if (schema->origin == SCHEMA_STANDARD)
    add_standard_link(&link, schema);
  else if (schema->origin == SCHEMA_VENDOR && strcmp(schema->domain, "com.microsoft") == 0)
    text_format(&link, "https://github.com/microsoft/onnxruntime/blob/main/docs/ContribOperators.md#%s.%s",
                schema->domain, schema->name);
  if (link.bytes.count)
    json_put(heap, json, "link", finish_string(&link));
}

json_t *schema_to_json(const Schema *schema, Heap *heap) {
  static const char *const origins[] = {[SCHEMA_STANDARD] = "standard",
                                        [SCHEMA_VENDOR] = "vendor",
                                        [SCHEMA_RUNTIME_ONLY] = "runtime-only",
                                        [SCHEMA_CUSTOM] = "custom"};
  json_t *json = json_object();
  json_put(heap, json, "domain", json_string(schema->domain));
  json_put(heap, json, "name", json_string(schema->name));
  json_put(heap, json, "since", json_integer(schema->since));
  json_put(heap, json, "origin", json_string(origins[schema->origin]));
  put_link(heap, json, schema);
  put_flag(heap, json, "deprecated", schema->is_deprecated);
  put_flag(heap, json, "function", schema->has_function_body);
  json_put(heap, json, "types", type_parameters(heap, schema));
  put_operands(heap, json, schema, &schema->inputs, &schema_input_keys);
  put_operands(heap, json, schema, &schema->outputs, &schema_output_keys);
  json_t *attributes = json_array();
  for (size_t i = 0; i < schema->attribute_count; i++)
    json_push(heap, attributes, attribute_to_json(heap, &schema->attributes[i]));
  json_put(heap, json, "attributes", attributes);
  put_flag(heap, json, "other_attributes", schema->takes_any_attribute);
  if (!heap->exhausted)
    return json;
  json_decref(json);
  return NULL;
}
