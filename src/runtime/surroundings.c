// What a predicate can ask of the nodes around a node, for the patterns that an optimiser looks for.
#include "runtime/terms.h"

// The largest constants that a runtime merges when they are equal.
enum { MOST_MERGED_ELEMENTS = 8 };

Datum is_outer(Inspector *inspector, const Node *node, const Value *value) {
  for (const Graph *graph = node->graph; graph != value->graph && graph->parent;
       graph = graph->parent->graph) {
    const Node *parent = graph->parent;
    const Value *condition =
        name_is(parent->op_type, "If") && parent->input_count ? node_inputs(parent)->value : NULL;
    if (condition && (value_is_stored(condition) || optimiser_may_fold(inspector->optimiser, condition)))
      return unknown;
  }
  return datum_of(value->graph != node->graph);
}

static bool may_search(Inspector *inspector) {
  return inspector->searches_left && inspector->searches_left--;
}

// The elements of a constant that is small enough to be merged; else unknown.
static Datum mergeable_elements(Inspector *inspector, const Value *value) {
  const Fact *facts = inspector->optimiser->table->facts;
  if (!facts || !value_is_stored(value))
    return unknown;
  const Fact *fact = &facts[value->index];
  int64_t count = fact->contents ? fact->contents->count : 0;
  bool is_counted = fact->contents || (fact->tensor && tensor_count(fact->tensor, &count));
  return is_counted && count <= MOST_MERGED_ELEMENTS ? elements_datum(inspector, fact) : unknown;
}

static bool are_equal_lists(Datum a, Datum b) {
  bool are_equal = a.kind == DATUM_LIST && b.kind == DATUM_LIST && a.list.count == b.list.count;
  for (size_t i = 0; are_equal && i < a.list.count; i++)
    are_equal = a.list.at[i].kind == DATUM_NUMBER && b.list.at[i].kind == DATUM_NUMBER &&
                a.list.at[i].number == b.list.at[i].number;
  return are_equal;
}

// Whether the node reads the value, or a constant of its type with these elements.
static bool reads_alike(Inspector *inspector, const Node *node, const Value *value, Datum elements) {
  const ValueTable *table = inspector->optimiser->table;
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input == value ||
        (input && elements.kind == DATUM_LIST && value_type(table, input) == value_type(table, value) &&
         are_equal_lists(elements, mergeable_elements(inspector, input))))
      return true;
  }
  return false;
}

Datum is_shared(Inspector *inspector, const Node *node, const Value *value) {
  Datum elements = mergeable_elements(inspector, value);
  if (elements.kind != DATUM_LIST && value->use_count == 1)
    return datum_of(false);
  const Node *nodes = node->graph->nodes.at;
  size_t count = node->graph->nodes.count, place = (size_t)(node - nodes);
  size_t start = place > LIMIT_NODES_AWAY ? place - LIMIT_NODES_AWAY : 0;
  size_t end = count - place > LIMIT_NODES_AWAY ? place + LIMIT_NODES_AWAY : count;
  size_t readers = 0;
  for (size_t i = start; i < end; i++) {
    if (!may_search(inspector))
      return unknown;
    if (i != place && nodes[i].schema == node->schema && reads_alike(inspector, &nodes[i], value, elements))
      return datum_of(true);
    readers += reads_alike(inspector, &nodes[i], value, unknown);
  }
  bool saw_all = end - start == count || (elements.kind != DATUM_LIST && readers == value->use_count);
  return saw_all ? datum_of(false) : unknown;
}

Datum follower_of(Inspector *inspector, const Node *node) {
  const Value *value = node->output_count ? node_outputs(node)->value : NULL;
  if (!value || value->use_count != 1)
    return unknown;
  const Graph *graph = node->graph;
  const Node *end = graph->nodes.at + graph->nodes.count;
  for (const Node *next = node + 1; next < end && next - node <= LIMIT_NODES_AWAY && may_search(inspector);
       next++)
    if (reads_alike(inspector, next, value, unknown))
      return optimiser_may_skip_arithmetic(inspector->optimiser, next)
                 ? unknown
                 : text_datum(name_slice(next->op_type));
  for (size_t i = 0; i < graph->outputs.count && i < LIMIT_NODES_AWAY && may_search(inspector); i++)
    if (graph->outputs.at[i].value == value)
      return text_datum(slice_of(""));
  return unknown;
}
