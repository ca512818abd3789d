#include "lint/stored_tensors.h"

typedef struct {
  TensorVisitor visit;
  void *context;
} Visit;

static void visit_dense(Visit visit, const Tensor *tensor, Place place, bool is_indices) {
  if (tensor)
    visit.visit(visit.context, &(StoredTensor){tensor, place_at(place, tensor->offset), is_indices});
}

static void visit_sparse(Visit visit, const SparseTensor *sparse, Place place) {
  visit_dense(visit, sparse->values, place_field(place, "values"), false);
  visit_dense(visit, sparse->indices, place_field(place, "indices"), true);
}

static bool holds_dense(const Attribute *attribute) {
  return attribute->type == ATTRIBUTE_TENSOR || attribute->type == ATTRIBUTE_TENSORS;
}

static bool holds_sparse(const Attribute *attribute) {
  return attribute->type == ATTRIBUTE_SPARSE_TENSOR || attribute->type == ATTRIBUTE_SPARSE_TENSORS;
}

static void visit_attribute(Visit visit, const Attribute *attribute, Place place) {
  for (size_t i = 0; holds_dense(attribute) && i < attribute->tensors.count; i++)
    visit_dense(visit, &attribute->tensors.at[i], place_in_attribute(place, attribute, i), false);
  for (size_t i = 0; holds_sparse(attribute) && i < attribute->sparse_tensors.count; i++)
    visit_sparse(visit, &attribute->sparse_tensors.at[i], place_in_attribute(place, attribute, i));
}

static void visit_graph(Visit visit, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    for (size_t j = 0; j < node->attribute_count; j++)
      if (holds_dense(&node->attributes[j]) || holds_sparse(&node->attributes[j]))
        visit_attribute(visit, &node->attributes[j], place_of_attribute(node, &node->attributes[j]));
  }
  Place place = place_of_graph(graph);
  for (size_t i = 0; i < graph->initializers.count; i++)
    visit_dense(visit, &graph->initializers.at[i], place_item(place, "initializer", i), false);
  for (size_t i = 0; i < graph->sparse_initializers.count; i++)
    visit_sparse(visit, &graph->sparse_initializers.at[i], place_item(place, "sparse_initializer", i));
  for (size_t i = 0; graph->role == GRAPH_FUNCTION && i < graph->function->defaults.count; i++)
    visit_attribute(visit, &graph->function->defaults.at[i], place_item(place, "attribute_proto", i));
}

void visit_stored_tensors(const Model *model, TensorVisitor visit, void *context) {
  for (size_t i = 0; i < model->graphs.count; i++)
    visit_graph((Visit){visit, context}, model->graphs.at[i]);
}

const char *stored_tensor_name(const StoredTensor *stored) {
  const Node *node = stored->place.node;
  bool is_known_by_output =
      node && node->output_count && (!stored->tensor->name->length || name_is(node->op_type, "Constant"));
  return is_known_by_output ? node_outputs(node)->name->text : stored->tensor->name->text;
}
