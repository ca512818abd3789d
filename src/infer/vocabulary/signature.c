// What the schema's tables demand of a node: listed attribute values and type constraints.
#include <inttypes.h>

#include "infer/inference.h"

static void add_constant(Text *text, const AttributeSchema *schema, size_t index) {
  if (schema->type == ATTRIBUTE_STRING || schema->type == ATTRIBUTE_STRINGS)
    text_format(text, "'%s'", schema->allowed.strings[index]);
  else if (schema->type == ATTRIBUTE_INT || schema->type == ATTRIBUTE_INTS)
    text_format(text, "%" PRId64, schema->allowed.integers[index]);
  else
    text_format(text, "%g", (double)schema->allowed.reals[index]);
}

// `position` is the value's place among the allowed ones, or their count. `value` is NULL if memory ran out.
static bool fail_unlisted(Op *op, const AttributeSchema *schema, size_t position, const char *value) {
  Text choices = {.heap = op->scratch->heap};
  for (size_t i = 0; i < schema->listed_count; i++) {
    text_add(&choices, !i ? "" : i + 1 < schema->listed_count ? ", " : " or ");
    add_constant(&choices, schema, i);
  }
  bool can_run = position < schema->allowed.count || !schema->allowed.count;
  op_fail_on(op, can_run ? TOLERATED : UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, schema->name,
             "attribute '%s' %s be %s", schema->name, can_run ? "should not" : "cannot", value ? value : "");
  op_help(op, "at opset %d it takes %s", op->node->opset, text_string(&choices));
  text_free(&choices);
  return false;
}

static size_t value_count(const AttributeSchema *schema) {
  return schema->allowed.count ? schema->allowed.count : schema->listed_count;
}

static bool check_string(Op *op, const AttributeSchema *schema, Slice value) {
  size_t at = 0;
  while (at < value_count(schema) && !slice_is(value, schema->allowed.strings[at]))
    at++;
  return at < schema->listed_count ||
         fail_unlisted(op, schema, at, arena_format(op->scratch, "'%s'", op_slice_text(op, value)));
}

static bool check_integer(Op *op, const AttributeSchema *schema, int64_t value) {
  size_t at = 0;
  while (at < value_count(schema) && value != schema->allowed.integers[at])
    at++;
  return at < schema->listed_count ||
         fail_unlisted(op, schema, at, arena_format(op->scratch, "%" PRId64, value));
}

static bool check_real(Op *op, const AttributeSchema *schema, float value) {
  size_t at = 0;
  while (at < value_count(schema) && value != schema->allowed.reals[at])
    at++;
  return at < schema->listed_count ||
         fail_unlisted(op, schema, at, arena_format(op->scratch, "%g", (double)value));
}

// A forest has a mode for each of a million nodes, so the listed values are measured once.
static bool check_strings(Op *op, const AttributeSchema *schema, ListReader *reader) {
  Slice *listed = ARENA_NEW(op->scratch, Slice, schema->listed_count);
  size_t count = listed ? schema->listed_count : 0, at = 0;
  for (size_t i = 0; i < count; i++)
    listed[i] = slice_of(schema->allowed.strings[i]);
  for (Slice string; list_read_string(reader, &string);) {
    if (at < count && slice_equals(string, listed[at]))
      continue;
    for (at = 0; at < count && !slice_equals(string, listed[at]);)
      at++;
    if (at == count && !check_string(op, schema, string))
      return false;
  }
  return true;
}

static bool check_members(Op *op, const AttributeSchema *schema, List list) {
  ListReader *reader = list_open(op_model(op), list, op->scratch);
  bool fits = true;
  int64_t integer;
  float real;
  if (list.kind == LIST_STRINGS)
    fits = check_strings(op, schema, reader);
  else if (list.kind == LIST_INTEGERS)
    while (fits && list_read(reader, &integer, 1))
      fits = check_integer(op, schema, integer);
  else if (list.kind == LIST_FLOATS)
    while (fits && list_read(reader, &real, 1))
      fits = check_real(op, schema, real);
  return fits;
}

static bool check_listed_values(Op *op, const AttributeSchema *schema) {
  const Attribute *attribute = op_attribute(op, schema->name);
  if (!attribute || attribute->type != schema->type)
    return true;
  switch (schema->type) {
  case ATTRIBUTE_STRING:
    return check_string(op, schema, op_string(op, schema->name));
  case ATTRIBUTE_INT:
    return check_integer(op, schema, attribute->integer);
  case ATTRIBUTE_FLOAT:
    return check_real(op, schema, attribute->real);
  default:
    return check_members(op, schema, op_list(op, schema->name));
  }
}

static const char *allowed_text(Op *op, const OperandSchema *operand) {
  Text text = {.heap = op->scratch->heap};
  type_set_add_text(&text, op->schema->types[operand->type].allowed);
  return text_finish(&text, op->scratch);
}

// A newer runtime may have given its own operator more types.
static RuleId disallowed_type_rule(const Op *op) {
  return op->schema->origin == SCHEMA_VENDOR ? RULE_VENDOR_SCHEMA_MISMATCH : RULE_TYPE_NOT_ALLOWED;
}

static size_t first_input_of_type(const Op *op, size_t parameter) {
  for (size_t i = 0; i < op_input_count(op); i++) {
    const OperandSchema *operand = schema_operand(&op->schema->inputs, i);
    if (operand && operand->type == parameter && op_type(op, i) == op->bound[parameter])
      return i;
  }
  return 0;
}

static bool takes_type(const OperandSchemas *operands, const Schema *schema, const char *name,
                       const Type *type) {
  for (uint32_t i = 0; i < operands->count; i++)
    if (strcmp(operands->at[i].name, name) == 0)
      return type_set_allows(schema->types[operands->at[i].type].allowed, type);
  return false;
}

// ", or move to opset 14" if a later version has the type; else "".
static const char *later_opset_text(Op *op, const OperandSchema *operand, const Type *type, bool is_input) {
  const Schema *later = op->schema;
  while ((later = schemas_next(op->inference->settings->schemas, slice_of(later->domain),
                               slice_of(later->name), later->since))) {
    if (!later->is_deprecated &&
        takes_type(is_input ? &later->inputs : &later->outputs, later, operand->name, type)) {
      const char *text = arena_format(op->scratch, ", or move to opset %d, which has its type", later->since);
      return text ? text : "";
    }
  }
  return "";
}

// Converters change the types of a model's weights and inputs, and miss the Casts in it.
static void blame_cast(Op *op, size_t input, const Type *other) {
  const Value *value = node_inputs(op->node)[input].value;
  Element wanted = type_element(other);
  if (!value || value->kind != VALUE_NODE_OUTPUT || !name_is(value->producer->op_type, "Cast") ||
      op_element(op, input) != ELEMENT_FLOAT || (wanted != ELEMENT_FLOAT16 && wanted != ELEMENT_BFLOAT16))
    return;
  op_help(op, "Cast '%s' has to=float, as when a conversion to %s leaves it behind; make that %s too",
          node_label(value->producer)->text, element_name(wanted), element_name(wanted));
  op_liken(op, "a Cast that was left behind");
}

static bool check_input_type(Op *op, size_t input) {
  const Type *type = op->inputs[input]->type;
  const OperandSchema *operand = type ? schema_operand(&op->schema->inputs, input) : NULL;
  if (!operand || type == op->bound[operand->type])
    return true;
  const Type **bound = &op->bound[operand->type];
  if (!type_set_allows(op->schema->types[operand->type].allowed, type)) {
    op_fail(op, REJECTED, disallowed_type_rule(op), "does not take %s as its input '%s'",
            op_input_text(op, input), operand->name);
    op_help(op, "at opset %d it takes %s; Cast the input%s", op->node->opset, allowed_text(op, operand),
            later_opset_text(op, operand, type, true));
    return false;
  }
  if (operand->is_heterogeneous || !op->schema->types[operand->type].name)
    return true;
  if (types_conflict(*bound, type)) {
    const char *first = op_input_text(op, first_input_of_type(op, operand->type));
    op_fail(op, REJECTED, RULE_TYPE_MISMATCH, "needs %s and %s to have the same type", first,
            op_input_text(op, input));
    op_help(op, "Cast one to the type of the other: ONNX converts nothing implicitly");
    blame_cast(op, first_input_of_type(op, operand->type), type);
    blame_cast(op, input, *bound);
    return false;
  }
  if (!*bound || !type_is_complete(*bound))
    *bound = type;
  return true;
}

bool op_check_signature(Op *op) {
  // Types do not depend on how a shape was found.
  Assumptions assumptions = op->assumptions;

  op->assumptions = 0;
  memset((void *)op->bound, 0, op->schema->type_count * sizeof(const Type *));
  for (size_t i = 0; i < op_input_count(op) && check_input_type(op, i); i++) {
  }

  for (size_t i = 0; op->attributes.count && i < op->schema->attribute_count; i++)
    if (op->schema->attributes[i].listed_count)
      check_listed_values(op, &op->schema->attributes[i]);

  op->assumptions = assumptions;
  return !op->has_failed;
}

const Type *op_implied_type(Op *op, size_t output) {
  const OperandSchema *operand = schema_operand(&op->schema->outputs, output);
  if (!operand)
    return NULL;
  const Type *bound = operand->is_heterogeneous ? NULL : op->bound[operand->type];
  return bound ? bound : type_set_only(op->schema->types[operand->type].allowed, op_types(op));
}

static void check_output_type(Op *op, size_t output) {
  const OperandSchema *operand = schema_operand(&op->schema->outputs, output);
  const Type *type = op->outputs[output].type;
  if (!operand || !type || type == op->bound[operand->type])
    return;
  const Type *bound = operand->is_heterogeneous ? NULL : op->bound[operand->type];
  if (!type_set_allows(op->schema->types[operand->type].allowed, type)) {
    op_fail(op, REJECTED, disallowed_type_rule(op), "cannot give %s as its output '%s'",
            op_type_text(op, type), operand->name);
    op_help(op, "at opset %d it gives %s; use one of those and Cast the result%s", op->node->opset,
            allowed_text(op, operand), later_opset_text(op, operand, type, false));
  } else if (types_conflict(bound, type)) {
    op_fail(op, REJECTED, RULE_TYPE_MISMATCH,
            "would give %s as its output '%s', which must have the type of %s", op_type_text(op, type),
            operand->name, op_input_text(op, first_input_of_type(op, operand->type)));
  }
}

void op_finish_outputs(Op *op) {
  Assumptions assumptions = op->assumptions;
  op->assumptions = 0;

  for (size_t i = 0; i < op_output_count(op); i++) {
    if (!op_has_output(op, i))
      continue;
    if (op->outputs[i].type)
      check_output_type(op, i);
    else
      op->outputs[i].type = op_output_type(op, i);
  }
  op->assumptions = assumptions;
}
