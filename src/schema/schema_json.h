// What reading and writing a schema file share. Only this folder uses it.
#pragma once

#include "schema/schema.h"

// The keys of an operator's inputs, or of its outputs.
typedef struct {
  const char *list, *fewest, *most, *counts;
} OperandKeys;

extern const OperandKeys schema_input_keys, schema_output_keys;
extern const char *const schema_option_names[OPERAND_VARIADIC + 1];

// The same operands, with the counts that follow from their options alone.
OperandSchemas schema_implied_counts(OperandSchemas operands);
