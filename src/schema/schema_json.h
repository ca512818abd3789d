// Writing one operator of a schema file, and what reading shares with that. Only this folder uses it.
#pragma once

#include <jansson.h>

#include "schema/schema.h"

enum { SCHEMA_FILE_VERSION = 1 };

// NULL when memory runs out.
json_t *schema_to_json(const Schema *schema, Heap *heap);

// The keys of an operator's inputs, or of its outputs.
typedef struct {
  const char *list, *fewest, *most, *counts;
} OperandKeys;

extern const OperandKeys schema_input_keys, schema_output_keys;
extern const char *const schema_option_names[OPERAND_VARIADIC + 1];

// The same operands, with the counts that follow from their options alone.
OperandSchemas schema_implied_counts(OperandSchemas operands);
// ATTRIBUTE_INT, ATTRIBUTE_FLOAT or ATTRIBUTE_STRING for these and their lists; else ATTRIBUTE_UNDEFINED.
AttributeType schema_constant_type(AttributeType type);
