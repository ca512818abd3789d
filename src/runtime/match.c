#include "runtime/match.h"

static void bind_types(NodeUse *use, const OperandSchemas *formals, const Operand *operands, size_t count,
                       const ValueTable *table) {
  const Schema *schema = use->node->schema;
  // The first member stands for a variadic operand.
  for (size_t i = 0; i < count && i < formals->count; i++) {
    size_t parameter = formals->at[i].type;
    const Type *type = use->types[parameter] ? NULL : value_type(table, operands[i].value);
    if (type && type_is_complete(type) && type_set_allows(schema->types[parameter].allowed, type))
      use->types[parameter] = type;
  }
}

const Attribute *attribute_among(const Attribute *attributes, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (name_is(attributes[i].name, name))
      return attribute_is_unset(&attributes[i]) ? NULL : &attributes[i];
  return NULL;
}

void use_start(NodeUse *use, const Node *node, int64_t opset, const ValueTable *table) {
  use->node = node;
  use->attributes = node->attributes;
  use->opset = opset;
  const Schema *schema = node->schema;
  if (!schema)
    return;
  for (size_t i = 0; i < schema->type_count; i++)
    use->types[i] = NULL;
  bind_types(use, &schema->inputs, node_inputs(node), node->input_count, table);
  bind_types(use, &schema->outputs, node_outputs(node), node->output_count, table);
}

bool form_covers(const Kernel *form, int64_t opset) {
  return !opset || (opset >= form->since && opset <= form->until);
}

bool form_knows_attribute(const Kernel *form, const Attribute *attribute) {
  return !form->attributes.at || schema_attribute_is_internal(name_slice(attribute->name)) ||
         words_have(form->attributes, attribute->name);
}

TypeSet form_types(const Kernel *form, const Schema *schema, int parameter) {
  TypeSet set = *schema->types[parameter].allowed;
  for (size_t i = 0; i < form->types.count; i++)
    if (schema_parameter_for(schema, form->types.at[i].key) == parameter)
      for (TypeForm wrapping = 0; wrapping < FORM_COUNT; wrapping++)
        set.elements[wrapping] &= form->types.at[i].allowed.elements[wrapping];
  return set;
}

static bool types_fit(const NodeUse *use, const Kernel *form) {
  const Schema *schema = use->node->schema;
  for (size_t i = 0; schema && i < form->types.count; i++) {
    int parameter = schema_parameter_for(schema, form->types.at[i].key);
    if (parameter >= 0 && !type_set_allows(&form->types.at[i].allowed, use->types[parameter]))
      return false;
  }
  return true;
}

static const Attribute *unknown_attribute(const NodeUse *use, const Kernel *form) {
  const Node *node = use->node;
  for (size_t i = 0; form->attributes.at && i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    // A reference comes to nothing if the function's caller leaves it unset.
    if (!use->attributes[i].reference && !form_knows_attribute(form, attribute) &&
        (!node->schema || schema_attribute(node->schema, name_slice(attribute->name))))
      return attribute;
  }
  return NULL;
}

static bool has_value(const Attribute *attribute, const RefusedValue *value) {
  if (!attribute || attribute->reference)
    return false;
  if (value->string)
    return attribute->type == ATTRIBUTE_STRING && !attribute->list.is_stored &&
           slice_is((Slice){attribute->list.items, attribute->list.count}, value->string);
  return (attribute->type == ATTRIBUTE_INT && (double)attribute->integer == value->number) ||
         (attribute->type == ATTRIBUTE_FLOAT && attribute->real == (float)value->number);
}

static Mismatch match_form(const NodeUse *use, const Kernel *form) {
  const Node *node = use->node;
  const Schema *schema = node->schema;
  if (!form_covers(form, use->opset))
    return (Mismatch){.kind = MISMATCH_OPSET, .form = form};
  if (node->input_count > form->most_inputs && (!schema || node->input_count <= schema->inputs.most))
    return (Mismatch){.kind = MISMATCH_INPUT_COUNT, .form = form};
  if (node->output_count > form->most_outputs && (!schema || node->output_count <= schema->outputs.most))
    return (Mismatch){.kind = MISMATCH_OUTPUT_COUNT, .form = form};
  const Attribute *attribute = unknown_attribute(use, form);
  if (attribute)
    return (Mismatch){.kind = MISMATCH_ATTRIBUTE, .form = form, .attribute = attribute};
  for (size_t i = 0; i < form->required.count; i++)
    if (!attribute_among(use->attributes, node->attribute_count, form->required.at[i]))
      return (Mismatch){.kind = MISMATCH_MISSING_ATTRIBUTE, .form = form, .missing = form->required.at[i]};
  if (!types_fit(use, form))
    return (Mismatch){.kind = MISMATCH_TYPES, .form = form};
  for (size_t i = 0; i < form->refused.count; i++) {
    const char *name = form->refused.at[i].attribute;
    if (has_value(attribute_among(use->attributes, node->attribute_count, name), &form->refused.at[i]))
      return (Mismatch){.kind = MISMATCH_VALUE,
                        .form = form,
                        .attribute = node_attribute(node, name),
                        .value = &form->refused.at[i]};
  }
  return (Mismatch){.kind = MISMATCH_NONE, .form = form};
}

Mismatch use_match(const NodeUse *use, const TargetOperator *op) {
  Mismatch nearest = {.kind = op ? MISMATCH_NO_KERNEL : MISMATCH_NO_OPERATOR};
  for (size_t i = 0; op && i < op->forms.count && nearest.kind != MISMATCH_NONE; i++) {
    Mismatch mismatch = match_form(use, &op->forms.at[i]);
    if (mismatch.kind > nearest.kind)
      nearest = mismatch;
  }
  return nearest;
}
