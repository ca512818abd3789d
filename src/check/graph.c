#include "check/graph.h"

#include "check/operator.h"
#include "check/tensor.h"

void check_attribute_contents(Checker *checker, OpenGraph *walk, const Node *node, Attribute *attribute,
                              Place place) {
  AttributeType type = attribute->type;
  TensorSite site = {.attribute = attribute};
  if (node && node->output_count == 1 && node_is_constant(node))
    site.value = node_outputs(node)->value;

  if (type == ATTRIBUTE_TENSOR || type == ATTRIBUTE_TENSORS) {
    for (size_t i = 0; i < attribute->tensors.count; i++) {
      site.place = place_in_attribute(place, attribute, i);
      check_tensor(checker, &attribute->tensors.at[i], &site);
    }
  } else if (type == ATTRIBUTE_SPARSE_TENSOR || type == ATTRIBUTE_SPARSE_TENSORS) {
    for (size_t i = 0; i < attribute->sparse_tensors.count; i++) {
      site.place = place_in_attribute(place, attribute, i);
      check_sparse_tensor(checker, &attribute->sparse_tensors.at[i], &site);
    }
  } else if (type == ATTRIBUTE_TYPE_PROTO || type == ATTRIBUTE_TYPE_PROTOS) {
    for (size_t i = 0; i < attribute->types.count; i++)
      check_attribute_type(checker, attribute, &attribute->types.at[i],
                           place_in_attribute(place, attribute, i));
  }
  for (size_t i = 0; i < attribute_graph_count(attribute); i++)
    check_graph(checker, walk, attribute->graphs.at[i]);
}

static bool holds_messages(const Attribute *attribute) {
  enum {
    SELF_CONTAINED = 1 << ATTRIBUTE_UNDEFINED | 1 << ATTRIBUTE_FLOAT | 1 << ATTRIBUTE_INT |
                     1 << ATTRIBUTE_STRING | 1 << ATTRIBUTE_FLOATS | 1 << ATTRIBUTE_INTS |
                     1 << ATTRIBUTE_STRINGS
  };
  return !(SELF_CONTAINED >> attribute->type & 1);
}

static void walk_nodes(Checker *checker, OpenGraph *walk) {
  const Graph *graph = walk->graph;
  bool has_gradient = false;
  for (size_t i = 0; i < graph->nodes.count && !checker->heap->exhausted; i++) {
    Node *node = &graph->nodes.at[i];
    walk->node = node;
    bind_inputs(checker, walk, node);
    check_node(checker, node);
    for (size_t j = 0; j < node->attribute_count; j++) {
      Attribute *attribute = &node->attributes[j];
      if (holds_messages(attribute))
        check_attribute_contents(checker, walk, node, attribute, place_of_attribute(node, attribute));
    }
    define_outputs(checker, walk, node);
    has_gradient |= node_is_gradient(node);
  }
  if (has_gradient)
    check_gradients(checker, walk);
}

static void check_initializers(Checker *checker, const OpenGraph *walk) {
  const Graph *graph = walk->graph;

  for (size_t i = 0; i < graph->initializers.count; i++) {
    Tensor *tensor = &graph->initializers.at[i];
    TensorSite site = {.place = place_of_initializer(graph, tensor),
                       .value = scope_this_graph_has(&walk->scope, tensor->name)};
    check_tensor(checker, tensor, &site);
  }
  for (size_t i = 0; i < graph->sparse_initializers.count; i++) {
    SparseTensor *sparse = &graph->sparse_initializers.at[i];
    TensorSite site = {.place = place_of_sparse_initializer(graph, sparse),
                       .value =
                           sparse->values ? scope_this_graph_has(&walk->scope, sparse->values->name) : NULL};
    check_sparse_tensor(checker, sparse, &site);
  }
}

static void report_repeated_name(Checker *checker, const Node *first, const Node *node) {
  // ONNX Runtime turns a Constant into an initializer before it compares names.
  bool is_tolerated = node_is_constant(first) || node_is_constant(node);
  Recurring fault = {RULE_DUPLICATE_NODE_NAME, "repeats", node->name,
                     .scope = is_tolerated ? NULL : node->graph};
  if (report_again(checker, fault, place_of_node(node)) ||
      !report_once(checker, fault, place_of_node(node), "node name '%s' is already that of %s",
                   node->name->text, place_path(&checker->arena, place_of_node(first))))
    return;
  findings_relate(checker->findings, RELATED_DEFINITION, place_of_node(first));
  findings_help(checker->findings, "give each node of a graph its own name, or none");
  if (is_tolerated)
    tolerate(checker);
  else
    tolerate_if_unused(checker, NULL);
}

static void check_node_names(Checker *checker, const Graph *graph) {
  marks_start_list(&checker->marks, graph->nodes.count);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    if (!node->name->length || !marks_repeat(&checker->marks, node->name, i))
      continue;
    const Node *first = &graph->nodes.at[marks_position(&checker->marks, node->name)];
    report_repeated_name(checker, first, node);
    if (node_is_constant(first))
      marks_set(&checker->marks, node->name, i);
  }
}

static void check_graph_fields(Checker *checker, const Graph *graph) {
  Findings *findings = checker->findings;
  Place place = place_of_graph(graph);
  if (graph->role != GRAPH_FUNCTION && !graph->name->length) {
    findings_add(findings, RULE_MISSING_NAME, place, "the graph has no name");
    findings_help(findings, "set the graph's name; any will do");
  }
  if (graph->role == GRAPH_MAIN && !graph->outputs.count) {
    findings_add(findings, RULE_GRAPH_WITHOUT_OUTPUTS, place, "the main graph has no outputs");
    findings_help(findings, "list the values that the model computes in graph.output");
  }
  check_notes(checker, graph->notes, place);
}

bool graph_enter(Checker *checker, OpenGraph *walk, OpenGraph *parent, Graph *graph) {
  *walk = (OpenGraph){.parent = parent,
                      .graph = graph,
                      .scope = scope_enter(&checker->defined, parent ? &parent->scope : NULL, graph)};
  if (checker->heap->exhausted)
    return false;
  make_values(checker, walk);
  check_graph_fields(checker, graph);
  check_node_names(checker, graph);
  check_initializers(checker, walk);
  walk_nodes(checker, walk);
  check_declarations(checker, walk);
  return true;
}

void graph_leave(Checker *checker, OpenGraph *walk) {
  if (walk->early_uses.count)
    order_nodes(checker, walk);

  if (walk->upcoming.table)
    scope_leave(&walk->upcoming);
  scope_leave(&walk->scope);
}

void check_graph(Checker *checker, OpenGraph *parent, Graph *graph) {
  OpenGraph walk;
  if (graph_enter(checker, &walk, parent, graph))
    graph_leave(checker, &walk);
}

void check_graph_names(Checker *checker) {
  const Model *model = checker->model;

  marks_start_list(&checker->marks, model->graphs.count);
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    if (graph->role == GRAPH_FUNCTION || !graph->name->length ||
        !marks_repeat(&checker->marks, graph->name, i))
      continue;
    Recurring fault = {RULE_DUPLICATE_GRAPH_NAME, "repeats", .name = graph->name};
    if (report_once(checker, fault, place_of_graph(graph), "another graph is also named '%s'",
                    graph->name->text))
      findings_help(checker->findings, "give each graph of the model its own name");
  }
}
