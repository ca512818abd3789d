// Operator schemas. Built-in, vendor and custom operators use the same structs.
#pragma once

#include "base/limits.h"
#include "ir/node.h"
#include "schema/type_set.h"

typedef struct {
  const char *name; // "T"; NULL where an operand names its one type directly
  const TypeSet *allowed;
} TypeParameter;

typedef enum { OPERAND_SINGLE, OPERAND_OPTIONAL, OPERAND_VARIADIC } OperandOption;

enum { SCHEMA_UNBOUNDED = INT32_MAX };

typedef struct {
  const char *name;
  uint8_t type;          // in the schema's `types`
  uint8_t option;        // OperandOption
  bool is_heterogeneous; // a variadic operand whose members may differ in type
  uint8_t shape_input;   // for a custom operator's output: 1 + the input whose shape it has, or 0
} OperandSchema;

typedef struct {
  const OperandSchema *at;
  uint32_t count;
  uint32_t fewest, most;   // how many a node may list
  uint32_t allowed_counts; // a bit for each count, where not all from `fewest` to `most` are allowed; else 0
} OperandSchemas;

// An attribute's value, for the types INT, FLOAT and STRING (count 1) and their lists.
typedef struct {
  union {
    const int64_t *integers;
    const float *reals;
    const char *const *strings;
  };
  uint32_t count;
} Constants;

typedef struct {
  const char *name;
  const char *description;
  uint8_t type; // AttributeType
  bool is_required;
  bool has_default;
  uint8_t listed_count; // see schema_listed_values()
  Constants default_value;
  // What can run, as the value or as each of its members: the listed values, then any that runtimes take
  // besides. Empty if nothing is listed, or if runtimes take any value.
  Constants allowed;
} AttributeSchema;

// ATTRIBUTE_INT, ATTRIBUTE_FLOAT or ATTRIBUTE_STRING for these and their lists; else ATTRIBUTE_UNDEFINED.
AttributeType schema_constant_type(AttributeType type);

// The values that the specification lists. Another one that is still `allowed` deserves only a warning.
static inline Constants schema_listed_values(const AttributeSchema *attribute) {
  Constants listed = attribute->allowed;
  listed.count = attribute->listed_count;
  return listed;
}

typedef enum {
  SCHEMA_STANDARD,     // ONNX's own
  SCHEMA_VENDOR,       // a runtime's domain, where operators grow without a change of version
  SCHEMA_RUNTIME_ONLY, // in the default domain, but only ONNX Runtime knows it there
  SCHEMA_CUSTOM,
} SchemaOrigin;

typedef struct Schema {
  const char *domain; // "" for the default domain
  const char *name;
  int32_t since;
  uint32_t id; // below schemas_count(), for arrays indexed by schema
  OperandSchemas inputs, outputs;
  const TypeParameter *types;
  const AttributeSchema *attributes; // sorted by name
  uint16_t type_count, attribute_count;
  uint8_t origin; // SchemaOrigin
  bool is_deprecated;
  bool takes_any_attribute;
  bool has_function_body; // the specification defines it by other operators
  bool lacks_inference;   // onnx.checker works out no shapes for it
  const void *callbacks;  // what the library's user registered with a custom operator, or NULL
} Schema;

// What describes the operand at `position`; NULL past the last, unless that is variadic.
static inline const OperandSchema *schema_operand(const OperandSchemas *operands, size_t position) {
  if (position < operands->count)
    return &operands->at[position];
  const OperandSchema *last = operands->count ? &operands->at[operands->count - 1] : NULL;
  return last && last->option == OPERAND_VARIADIC ? last : NULL;
}

const AttributeSchema *schema_attribute(const Schema *schema, Slice name);

// NULL if there is none.
const OperandSchema *schema_operand_named(const OperandSchemas *operands, const char *name);
// The type parameter of that name, or else that of the operand of that name; -1 if there is neither.
int schema_parameter_for(const Schema *schema, const char *key);
// The name of the first operand that has the parameter.
const char *schema_operand_with(const Schema *schema, int parameter);

// Tools keep their own notes in such attributes, and every operator takes them.
static inline bool schema_attribute_is_internal(Slice name) {
  return slice_starts_with(name, "__");
}

// The domain as schemas spell it.
static inline Slice schema_domain_key(Slice domain) {
  return slice_is(domain, "ai.onnx") ? slice_of("") : domain;
}
