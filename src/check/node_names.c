#include "check/node_names.h"

// Open addressing over a graph's nodes. A name that is kept in an output's has no id to look it up by.
typedef struct {
  const Node *nodes;
  uint32_t *hashes; // by position; 0 for a node without a name
  uint32_t *slots;  // 1 + a position, or 0
  size_t mask;
} NodeTable;

// All graphs take turns with one buffer.
static bool table_start(NodeTable *table, Checker *checker, const Graph *graph) {
  size_t count = graph->nodes.count, slot_count = 2;
  while (slot_count < 2 * count)
    slot_count *= 2;
  if (checker->node_table.count < slot_count + count) {
    size_t room = slot_count + slot_count / 2;
    checker->node_table.at = arena_allocate_items(checker->model->arena, room, sizeof(uint32_t));
    checker->node_table.count = checker->node_table.at ? room : 0;
  }
  uint32_t *buffer = checker->node_table.at;
  if (!buffer)
    return false;
  memset(buffer, 0, slot_count * sizeof *buffer);
  *table = (NodeTable){graph->nodes.at, buffer + slot_count, buffer, slot_count - 1};
  return true;
}

// The slot of an earlier node with this one's name, or the free one where it belongs.
static uint32_t *slot_for(const NodeTable *table, size_t position) {
  uint32_t hash = table->hashes[position];
  for (size_t at = hash & table->mask;; at = (at + 1) & table->mask) {
    uint32_t taken = table->slots[at];
    if (!taken || (table->hashes[taken - 1] == hash &&
                   slice_equals(node_name(&table->nodes[taken - 1]), node_name(&table->nodes[position]))))
      return &table->slots[at];
  }
}

static void report_repeat(Checker *checker, const Node *first, const Node *node) {
  const Name *name = names_intern(&checker->repeated_node_names, node_name(node));
  if (!name)
    return;
  // ONNX Runtime turns a Constant into an initializer before it compares names.
  bool is_tolerated = node_is_constant(first) || node_is_constant(node);
  Fault fault = {RULE_DUPLICATE_NODE_NAME, "repeats", name, .scope = is_tolerated ? NULL : node->graph};
  if (counted_again(checker, fault, node->graph) ||
      !report_once(checker, fault, place_of_node(node), "node name '%s' is already that of %s", name->text,
                   place_path(&checker->arena, place_of_node(first))))
    return;
  findings_help(checker->findings, "give each node of a graph its own name, or none");
  if (is_tolerated)
    tolerate(checker);
  else
    tolerate_if_unused(checker, NULL);
}

void check_node_names(Checker *checker, const Graph *graph) {
  size_t count = graph->nodes.count;
  NodeTable table;
  if (count < 2 || !table_start(&table, checker, graph))
    return;
  for (size_t i = 0; i < count; i++) {
    Slice name = node_name(&table.nodes[i]);
    uint32_t hash = (uint32_t)hash_bytes(checker->model->names.key, name.data, name.length);
    table.hashes[i] = name.length ? hash + !hash : 0;
  }
  for (size_t i = 0; i < count; i++) {
    if (i + LOOKAHEAD < count)
      __builtin_prefetch(&table.slots[table.hashes[i + LOOKAHEAD] & table.mask]);
    if (!table.hashes[i])
      continue;
    uint32_t *slot = slot_for(&table, i);
    const Node *first = *slot ? &table.nodes[*slot - 1] : NULL;
    if (first)
      report_repeat(checker, first, &table.nodes[i]);
    if (!first || node_is_constant(first))
      *slot = (uint32_t)i + 1;
  }
}
