// A runtime that plans its memory by the declared shapes gives a value the buffer of a dead one that is
// declared alike. If the declaration is too small, every run fails. This looks only for the case that holds
// in any order of the nodes, and whatever the optimiser fuses.
#include "runtime/audit.h"
#include "runtime/node_kinds.h"

// The optimiser removes arithmetic with a constant 0 or 1.
static bool is_arithmetic_with_constant(const Node *node) {
  for (size_t i = 0; node_is_arithmetic(node) && i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input && value_is_stored(input))
      return true;
  }
  return false;
}

static bool has_own_buffer(const Node *node) {
  static const char *const views[] = {"Cast",    "Constant", "Dropout", "Expand",    "Flatten",   "Identity",
                                      "Reshape", "Slice",    "Squeeze", "Transpose", "Unsqueeze", NULL};
  return node->schema && !node_is_among(node, views) && !is_arithmetic_with_constant(node);
}

// No fusion takes a value out that one of these writes or reads.
static bool is_never_fused(const Node *node) {
  static const char *const names[] = {"Concat", "Softmax", NULL};
  return node_is_among(node, names);
}

static bool reads(const Node *node, const Value *value) {
  for (size_t i = 0; i < node->input_count; i++)
    if (node_inputs(node)[i].value == value)
      return true;
  return false;
}

// The first in the graph's order; NULL if there is none, or the value is an output of the graph.
static const Node *reader_of(const Value *value) {
  const Graph *graph = value->graph;
  for (size_t i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.at[i].value == value)
      return NULL;
  for (const Node *node = value->producer + 1; node < graph->nodes.at + graph->nodes.count; node++)
    if (reads(node, value))
      return node;
  return NULL;
}

// The first input, from before any nodes that the optimiser may remove.
static const Value *first_operand(const Node *node) {
  const Value *value = NULL;
  for (int step = 0; step < LIMIT_TRACED_NODES && node && node->input_count; step++) {
    value = node_inputs(node)->value;
    node = value_producer(value) && !has_own_buffer(value->producer) ? value->producer : NULL;
  }
  return value;
}

static bool may_be_equal(const Node *a, const Node *b) {
  for (int step = 0; step < LIMIT_TRACED_NODES && a && b && a->schema == b->schema; step++) {
    const Value *left = first_operand(a), *right = first_operand(b);
    if (left == right)
      return true;
    a = value_producer(left);
    b = value_producer(right);
  }
  return false;
}

// The optimiser merges equal nodes, which changes how long their values live.
static bool is_unique(const Node *node) {
  const Graph *graph = node->graph;
  for (const Node *other = graph->nodes.at; other < graph->nodes.at + graph->nodes.count; other++)
    if (other != node && may_be_equal(node, other))
      return false;
  return true;
}

static bool is_planned(const Value *value, const Node *reader) {
  return reader && has_own_buffer(value->producer) && has_own_buffer(reader) &&
         (is_never_fused(value->producer) || is_never_fused(reader)) && is_unique(value->producer);
}

// The declaration of the value, or of what it has its shape from by way of operators that keep it.
static const DeclaredType *planned_type(const ValueTable *table, const Value *value) {
  static const char *const reshapers[] = {"Concat", "Expand", "Pad",  "Reshape",
                                          "Resize", "Slice",  "Tile", NULL};
  for (int step = 0; value && step < LIMIT_TRACED_NODES; step++) {
    if (value->declaration)
      return value->declaration->type;
    const Node *node = value_producer(value);
    const Value *input =
        node && node->input_count && !node_is_among(node, reshapers) ? node_inputs(node)->value : NULL;
    value = value_type(table, input) == value_type(table, value) ? input : NULL;
  }
  return NULL;
}

// The last value before this one that the plan takes to be of its type.
static const Value *earlier_like(const ValueTable *table, const Value *value) {
  for (const Node *node = value->producer; node > value->graph->nodes.at;) {
    node--;
    const Value *other = node->output_count ? node_outputs(node)->value : NULL;
    const DeclaredType *planned = planned_type(table, other);
    if (planned && declared_types_are_identical(planned, value->declaration->type))
      return other;
  }
  return NULL;
}

static bool is_always_smaller(const ValueTable *table, const Value *a, const Value *b) {
  Algebra *algebra = table->types.algebra;
  Shape small = type_shape(value_type(table, a)), large = type_shape(value_type(table, b));
  bool differs = false;
  for (int i = 0; i < small.rank && small.rank == large.rank; i++) {
    if (!dim_always_at_least(algebra, large.dims[i], small.dims[i]))
      return false;
    differs |= dim_always_differs(algebra, large.dims[i], small.dims[i]);
  }
  return differs;
}

// For each node of the graph, whether it is this one or must run after it.
static const bool *successors_of(Audit *audit, const Node *first) {
  const Node *nodes = first->graph->nodes.at;
  size_t count = first->graph->nodes.count;
  bool *follows = ARENA_NEW(&audit->arena, bool, count);
  for (const Node *node = first; follows && node < nodes + count; node++) {
    follows[node - nodes] = node == first;
    for (size_t i = 0; i < node->input_count; i++) {
      const Node *source = value_producer(node_inputs(node)[i].value);
      follows[node - nodes] |= source && source->graph == first->graph && follows[source - nodes];
    }
  }
  return follows;
}

static bool comes_before(Audit *audit, const Node *earlier, const Node *later) {
  const bool *follows = earlier < later ? successors_of(audit, earlier) : NULL;
  return follows && follows[later - later->graph->nodes.at];
}

// Another value that is declared alike may run first, and leave a buffer that is large enough.
static bool has_rival(Audit *audit, const Value *value) {
  const Graph *graph = value->graph;
  const bool *follows = successors_of(audit, value->producer);
  for (size_t i = 0; follows && i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    const Value *other = node->output_count ? node_outputs(node)->value : NULL;
    if (!follows[i] && other && other->declaration &&
        declared_types_are_identical(other->declaration->type, value->declaration->type) &&
        !is_always_smaller(audit->candidate.table, other, value))
      return true;
  }
  return !follows;
}

static bool gets_small_buffer(Audit *audit, const Value *value) {
  const ValueTable *table = audit->candidate.table;
  const Value *dead = is_planned(value, reader_of(value)) ? earlier_like(table, value) : NULL;
  const Node *last_reader = dead && dead->use_count == 1 ? reader_of(dead) : NULL;
  return last_reader && is_planned(dead, last_reader) && is_always_smaller(table, dead, value) &&
         comes_before(audit, last_reader, value->producer) && !has_rival(audit, value);
}

// The value whose declaration has the wrong symbol, or NULL.
static const Value *misdeclared_value(const Finding *finding) {
  Place place = finding->place;
  if (finding->rule != RULE_SYMBOL_MISMATCH || !place.node || !place.node->output_count ||
      place.graph->role != GRAPH_MAIN || place.graph->order || place.steps[0].index != 0)
    return NULL;
  const Value *value = node_outputs(place.node)->value;
  return value && value->declaration ? value : NULL;
}

void check_buffer_reuse(Audit *audit) {
  int tries_left = LIMIT_BUFFER_SEARCHES;
  for (size_t i = 0; i < audit->candidate.earlier_count && tries_left; i++) {
    Finding *finding = audit->candidate.earlier->all.at[i];
    const Value *value = misdeclared_value(finding);
    tries_left -= value != NULL;
    if (value && gets_small_buffer(audit, value))
      report_restated(
          audit,
          (Refusal){
              .rule = RULE_TARGET_CANNOT_RUN, .kind = REFUSED_BUFFER, .places = "values", .fault = finding},
          "reuses too small a buffer in every run");
  }
}
