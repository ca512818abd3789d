// Activations and residual sums give back the one type that they take, layer after layer. Once an operator
// has done that without remark, a node that gives it the same again needs no rule.
#pragma once

#include "ir/value_table.h"
#include "schema/schema.h"

enum { ECHO_SLOTS = 64 };

// All that a rule can see of such a node.
typedef struct {
  const Schema *schema;
  const Type *type; // NULL for a node that is not of this kind
  uint32_t input_count;
} Echo;

typedef struct {
  Echo slots[ECHO_SLOTS];
} Echoes;

static inline bool fact_is_just(const Fact *fact, const Type *type) {
  return fact->type == type && !fact->tensor && !fact->contents && !fact->doubts && !fact->element_doubts &&
         !fact->is_absent;
}

static inline Echo echo_of(const Node *node, const Fact *facts) {
  if (!node->schema || node->schema->origin != SCHEMA_STANDARD || node->is_faulty || node->attribute_count ||
      node->output_count != 1 || !node_outputs(node)->value || node_outputs(node)->value->declaration)
    return (Echo){0};
  const Type *type = NULL;
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input && !i)
      type = facts[input->index].type;
    if (!input || !fact_is_just(&facts[input->index], type))
      return (Echo){0};
  }
  return (Echo){node->schema, type, node->input_count};
}

static inline bool echoes_have(const Echoes *echoes, Echo echo) {
  const Echo *slot = echo.type ? &echoes->slots[echo.schema->id % ECHO_SLOTS] : NULL;
  return slot && slot->schema == echo.schema && slot->type == echo.type &&
         slot->input_count == echo.input_count;
}

static inline void echoes_add(Echoes *echoes, Echo echo) {
  echoes->slots[echo.schema->id % ECHO_SLOTS] = echo;
}
