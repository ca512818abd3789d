// Tells unsorted nodes from cycles, and finds an order that works.
#include "check/digraph.h"
#include "check/graph.h"

static size_t index_of(const Node *node) {
  return (size_t)(node - node->graph->nodes.at);
}

static void add_need(Digraph *needs, const Node *reader, const Value *value) {
  if (value && value->graph == reader->graph && value->kind == VALUE_NODE_OUTPUT)
    digraph_add_edge(needs, index_of(reader), index_of(value->producer), value->name);
}

// Adds what `node`, which is `reader` or is inside it, reads from the reader's graph.
static void add_needs(Digraph *needs, const Node *reader, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++)
    add_need(needs, reader, node_inputs(node)[i].value);
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    for (size_t j = 0; j < attribute_graph_count(attribute); j++) {
      const Graph *inner = attribute->graphs.at[j];
      for (size_t k = 0; k < inner->nodes.count; k++)
        add_needs(needs, reader, &inner->nodes.at[k]);
      for (size_t k = 0; k < inner->outputs.count; k++)
        add_need(needs, reader, inner->outputs.at[k].value);
    }
  }
}

static Place place_of_early_use(const EarlyUse *early) {
  return early->use.node == early->reader ? place_of_use(early->use) : place_of_node(early->reader);
}

static void report_cycle(Checker *checker, Digraph *needs, const EarlyUse *early) {
  Text cycle = {.heap = checker->heap};
  const Name *first = digraph_add_cycle(needs, index_of(early->value->producer), "<-", &cycle);
  if (first) {
    findings_add(checker->findings, RULE_CYCLIC_GRAPH, place_of_early_use(early),
                 "a value is computed from itself: %s", text_string(&cycle));
    findings_about(checker->findings, first->text);
    findings_help(checker->findings, "no order of the nodes can work: break the cycle, or carry the value "
                                     "through a Loop or Scan");
  }
  text_free(&cycle);
}

static void report_unsorted(Checker *checker, const EarlyUse *early) {
  const Graph *graph = early->reader->graph;
  Recurring fault = {RULE_UNSORTED_NODES, "such reads", .scope = graph};
  if (report_again(checker, fault, place_of_early_use(early)) ||
      !report_once(checker, fault, place_of_early_use(early), "%s '%s' is read before %s defines it",
                   early->use.node == early->reader ? "input" : "in a subgraph,", early->value->name->text,
                   place_path(&checker->arena, place_of_node(early->value->producer))))
    return;
  findings_relate(checker->findings, RELATED_DEFINITION, place_of_value(early->value));
  findings_help(checker->findings, "sort the nodes topologically%s",
                graph->role == GRAPH_MAIN
                    ? "; ONNX Runtime sorts a main graph itself, and --target allows for that"
                    : "");
}

void order_nodes(Checker *checker, const OpenGraph *walk) {
  Graph *graph = walk->graph;
  uint32_t *order = ARENA_NEW(checker->model->arena, uint32_t, graph->nodes.count);
  Digraph needs;
  if (digraph_start(&needs, &checker->arena, graph->nodes.count) && order) {
    for (size_t i = 0; i < graph->nodes.count; i++)
      add_needs(&needs, &graph->nodes.at[i], &graph->nodes.at[i]);
    graph->order = digraph_sort(&needs, order) ? order : NULL;
  }
  for (size_t i = 0; graph->order && i < walk->early_uses.count; i++) {
    const EarlyUse *early = &walk->early_uses.at[i];
    if (digraph_same_component(&needs, index_of(early->reader), index_of(early->value->producer)))
      report_cycle(checker, &needs, early);
    else
      report_unsorted(checker, early);
  }
}
