// A result's graphs, their nodes and their scopes.
#include <stdlib.h>

#include "api/result.h"

#define GRAPH(handle) ((const Graph *)(handle))
#define NODE(handle) ((const Node *)(handle))
#define VALUE(handle) ((const Value *)(handle))

const onnxcheck_graph *onnxcheck_main_graph(const onnxcheck_result *result) {
  return result->view.model ? (const onnxcheck_graph *)result->model.graph : NULL;
}

const onnxcheck_graph *onnxcheck_graph_at(const onnxcheck_result *result, size_t index) {
  return result->view.model && index < result->model.graphs.count
             ? (const onnxcheck_graph *)result->model.graphs.at[index]
             : NULL;
}

onnxcheck_bytes onnxcheck_graph_name(const onnxcheck_graph *graph) {
  return bytes_of(GRAPH(graph)->role == GRAPH_FUNCTION ? GRAPH(graph)->function->name : GRAPH(graph)->name);
}

// A function's default lands in its body, and the training graphs continue the main one.
const onnxcheck_graph *onnxcheck_graph_parent(const onnxcheck_graph *handle) {
  const Graph *graph = GRAPH(handle);
  if (graph->role == GRAPH_MAIN || graph->role == GRAPH_FUNCTION)
    return NULL;
  return (const onnxcheck_graph *)(graph->parent     ? graph->parent->graph
                                   : graph->function ? graph->function->body
                                                     : graph->view->model->graph);
}

// By graph, which is by where its values start, then by name. The first of two definitions comes first.
static int compare_values(const void *left, const void *right) {
  const Value *a = *(const Value *const *)left, *b = *(const Value *const *)right;
  if (a->graph == b->graph && a->name != b->name)
    return a->name->id < b->name->id ? -1 : 1;
  return (a > b) - (a < b);
}

const onnxcheck_value *onnxcheck_this_graph_has(const onnxcheck_graph *graph, const char *name,
                                                size_t length) {
  ModelView *view = GRAPH(graph)->view;
  const Values *all = &view->model->values, *own = &GRAPH(graph)->values;
  const Name *known = length && own->count ? names_find(&view->model->names, (Slice){name, length}) : NULL;
  if (!known)
    return NULL;
  if (!view->is_sorted) {
    for (size_t i = 0; i < all->count; i++)
      view->by_name[i] = &all->at[i];
    qsort((void *)view->by_name, all->count, sizeof(Value *), compare_values);
    view->is_sorted = true;
  }
  const Value **sorted = view->by_name + own->at->index;
  size_t low = 0;
  for (size_t high = own->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (sorted[middle]->name->id < known->id)
      low = middle + 1;
    else
      high = middle;
  }
  return low < own->count && sorted[low]->name == known ? (const onnxcheck_value *)sorted[low] : NULL;
}

const onnxcheck_value *onnxcheck_this_or_ancestor_graph_has(const onnxcheck_graph *graph, const char *name,
                                                            size_t length) {
  const onnxcheck_value *value = NULL;
  for (; graph && !value; graph = onnxcheck_graph_parent(graph))
    value = onnxcheck_this_graph_has(graph, name, length);
  return value;
}

onnxcheck_bytes onnxcheck_graph_operand(const onnxcheck_graph *handle, onnxcheck_side side, size_t index,
                                        const onnxcheck_value **value) {
  const Graph *graph = GRAPH(handle);
  bool is_there = index < (side == ONNXCHECK_INPUTS ? graph->inputs.count : graph->outputs.count);
  const Declaration *port =
      is_there ? (side == ONNXCHECK_INPUTS ? graph->inputs.at : graph->outputs.at) + index : NULL;
  *value = port ? (const onnxcheck_value *)port->value : NULL;
  return port ? bytes_of(port->name) : (onnxcheck_bytes){0};
}

onnxcheck_bytes onnxcheck_graph_node_operand(const onnxcheck_graph_node *handle, onnxcheck_side side,
                                             size_t index, const onnxcheck_value **value) {
  const Node *node = NODE(handle);
  bool is_there = index < (side == ONNXCHECK_INPUTS ? node->input_count : node->output_count);
  const Operand *operand =
      is_there ? (side == ONNXCHECK_INPUTS ? node_inputs(node) : node_outputs(node)) + index : NULL;
  *value = operand ? (const onnxcheck_value *)operand->value : NULL;
  return operand ? bytes_of(operand->name) : (onnxcheck_bytes){0};
}

const onnxcheck_graph_node *onnxcheck_graph_node_at(const onnxcheck_graph *graph, size_t index) {
  return index < GRAPH(graph)->nodes.count ? (const onnxcheck_graph_node *)&GRAPH(graph)->nodes.at[index]
                                           : NULL;
}

onnxcheck_bytes onnxcheck_graph_node_name(const onnxcheck_graph_node *node) {
  return bytes_of(NODE(node)->name);
}

onnxcheck_bytes onnxcheck_graph_node_operator(const onnxcheck_graph_node *node) {
  return bytes_of(NODE(node)->op_type);
}

onnxcheck_bytes onnxcheck_graph_node_domain(const onnxcheck_graph_node *node) {
  return bytes_of(NODE(node)->domain);
}

int onnxcheck_graph_node_opset(const onnxcheck_graph_node *node) {
  return NODE(node)->opset;
}

const onnxcheck_graph *onnxcheck_graph_node_graph(const onnxcheck_graph_node *node) {
  return (const onnxcheck_graph *)NODE(node)->graph;
}

const onnxcheck_graph *onnxcheck_graph_node_subgraph(const onnxcheck_graph_node *node, size_t index) {
  for (size_t i = 0; i < NODE(node)->attribute_count; i++) {
    const Attribute *attribute = &NODE(node)->attributes[i];
    if (index < attribute_graph_count(attribute))
      return (const onnxcheck_graph *)attribute->graphs.at[index];
    index -= attribute_graph_count(attribute);
  }
  return NULL;
}

const onnxcheck_graph *onnxcheck_value_graph(const onnxcheck_value *value) {
  return (const onnxcheck_graph *)VALUE(value)->graph;
}

const onnxcheck_graph_node *onnxcheck_value_producer(const onnxcheck_value *value) {
  return VALUE(value)->kind == VALUE_NODE_OUTPUT ? (const onnxcheck_graph_node *)VALUE(value)->producer
                                                 : NULL;
}

bool onnxcheck_value_is_initializer(const onnxcheck_value *value) {
  return VALUE(value)->kind == VALUE_INITIALIZER || VALUE(value)->kind == VALUE_SPARSE_INITIALIZER;
}

static void add_readers(ModelView *view, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    for (size_t j = 0; j < node->input_count; j++) {
      const Value *input = node_inputs(node)[j].value;
      Readers *readers = input ? &view->readers[input->index] : NULL;
      if (readers && (!readers->count || NODE(readers->at[readers->count - 1]) != node))
        readers->at[readers->count++] = (const onnxcheck_graph_node *)node;
    }
  }
}

// False when memory runs out. A value has no more readers than uses.
static bool index_readers(ModelView *view) {
  const Model *model = view->model;
  Readers *all = ARENA_NEW(model->arena, Readers, model->values.count);
  for (size_t i = 0; all && i < model->values.count; i++)
    all[i].at = arena_allocate_items(model->arena, model->values.at[i].use_count, sizeof *all->at);
  view->readers = model->arena->heap->exhausted ? NULL : all;
  model->arena->heap->exhausted = false;
  for (size_t i = 0; view->readers && i < model->graphs.count; i++)
    add_readers(view, model->graphs.at[i]);
  return view->readers != NULL;
}

onnxcheck_status onnxcheck_value_readers(const onnxcheck_value *value,
                                         const onnxcheck_graph_node *const **readers, size_t *count) {
  ModelView *view = VALUE(value)->graph->view;
  bool is_indexed = view->readers || index_readers(view);
  *readers = is_indexed ? view->readers[VALUE(value)->index].at : NULL;
  *count = is_indexed ? view->readers[VALUE(value)->index].count : 0;
  return is_indexed ? ONNXCHECK_OK : ONNXCHECK_NO_MEMORY;
}
