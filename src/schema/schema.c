#include "schema/schema.h"

#include <stdlib.h>

static int compare_with_attribute(const void *name, const void *attribute) {
  return slice_compare(*(const Slice *)name, slice_of(((const AttributeSchema *)attribute)->name));
}

const AttributeSchema *schema_attribute(const Schema *schema, Slice name) {
  if (!schema->attribute_count)
    return NULL;
  return bsearch(&name, schema->attributes, schema->attribute_count, sizeof *schema->attributes,
                 compare_with_attribute);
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

const OperandSchema *schema_operand_named(const OperandSchemas *operands, const char *name) {
  for (size_t i = 0; i < operands->count; i++)
    if (strcmp(operands->at[i].name, name) == 0)
      return &operands->at[i];
  return NULL;
}

int schema_parameter_for(const Schema *schema, const char *key) {
  for (int i = 0; i < schema->type_count; i++)
    if (schema->types[i].name && strcmp(schema->types[i].name, key) == 0)
      return i;
  const OperandSchema *operand = schema_operand_named(&schema->inputs, key);
  operand = operand ? operand : schema_operand_named(&schema->outputs, key);
  return operand ? operand->type : -1;
}

const char *schema_operand_with(const Schema *schema, int parameter) {
  for (size_t i = 0; i < schema->inputs.count; i++)
    if (schema->inputs.at[i].type == parameter)
      return schema->inputs.at[i].name;
  for (size_t i = 0; i < schema->outputs.count; i++)
    if (schema->outputs.at[i].type == parameter)
      return schema->outputs.at[i].name;
  return "";
}
