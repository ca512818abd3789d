// Lints of particular operators: training mode, and Reshapes that pin a dynamic dimension.
#include "lint/linter.h"
#include "wire/tensor_reader.h"

// The initializer or Constant behind an input, or NULL. A caller can override a default.
static const Tensor *constant_input(const Node *node, size_t index) {
  const Value *value = index < node->input_count ? node_inputs(node)[index].value : NULL;
  if (!value || value->kind != VALUE_NODE_OUTPUT)
    return value && value->kind == VALUE_INITIALIZER ? value->initializer : NULL;
  const Attribute *held =
      node_is(value->producer, "Constant") ? node_attribute(value->producer, "value") : NULL;
  return held && held->type == ATTRIBUTE_TENSOR && held->tensors.count ? held->tensors.at : NULL;
}

// The first element of a constant input; false if that is not known.
static bool read_input(const Linter *linter, const Node *node, size_t index, double *number) {
  const Tensor *tensor = constant_input(node, index);
  if (!tensor)
    return false;
  Arena scratch = {.heap = linter->scratch->heap};
  TensorReader *reader = tensor_open(linter->model, tensor, &scratch);
  bool is_read = false;
  if (reader && element_is_float(tensor_element(tensor))) {
    is_read = tensor_read_reals(reader, number, 1);
  } else if (reader && tensor_element(tensor) == ELEMENT_BOOL) {
    int64_t integer = 0;
    is_read = tensor_read_integers(reader, &integer, 1);
    *number = (double)integer;
  }
  if (reader)
    tensor_close(reader);
  arena_free(&scratch);
  return is_read;
}

static bool dropout_trains(const Linter *linter, const Node *node) {
  enum { RATIO = 1, TRAINING_MODE = 2 };
  double mode, ratio;
  if (!read_input(linter, node, TRAINING_MODE, &mode) || mode == 0)
    return false;
  return !read_input(linter, node, RATIO, &ratio) || ratio != 0;
}

// Before opset 14, asking for the statistics is what selects training mode.
static bool batch_normalization_trains(const Node *node) {
  const Attribute *mode = node_attribute(node, "training_mode");
  if (mode)
    return !mode->reference && mode->integer != 0;
  return node->opset < 14 && node->output_count > 1 && node_outputs(node)[1].name->length;
}

static bool is_for_training(const Graph *graph) {
  while (graph->role == GRAPH_SUBGRAPH)
    graph = graph->parent->graph;
  return graph->role == GRAPH_TRAINING_ALGORITHM;
}

static Shape shape_of(const Linter *linter, const Operand *operand) {
  return type_shape(value_type(linter->table, operand->value));
}

static bool is_input_dim(const Linter *linter, Dim dim) {
  return dim_origin(linter->table->types.algebra, dim) == ORIGIN_INPUT;
}

// Whether the dimension grows with the inputs. One that a Slice has capped, as min(seq, 1), does not.
static bool is_dynamic(const Linter *linter, Dim dim) {
  return dim.kind == DIM_EXPRESSION && is_input_dim(linter, dim) &&
         !dim_always_at_least(linter->table->types.algebra, dim_of(INT16_MAX), dim);
}

// The target shape if it is all numbers; else unknown.
static Shape constant_target(const Linter *linter, const Node *reshape) {
  const Value *target = reshape->input_count == 2 ? node_inputs(reshape)[1].value : NULL;
  Shape shape = contents_as_shape(target ? linter->table->facts[target->index].contents : NULL);
  for (int axis = 0; axis < shape.rank; axis++)
    if (!dim_is_number(shape.dims[axis]))
      return shape_unknown();
  return shape;
}

// The first dynamic dimension that the target neither copies with a 0 nor leaves to a -1; else unknown.
static Dim dim_pinned_by_reshape(const Linter *linter, const Node *reshape) {
  Shape target = constant_target(linter, reshape), data = shape_of(linter, node_inputs(reshape));
  for (int axis = 0; axis < target.rank; axis++)
    if (target.dims[axis].number < 0)
      return dim_unknown();
  for (int axis = 0; target.rank != RANK_UNKNOWN && axis < data.rank; axis++)
    if (!dim_is(shape_dim(target, axis), 0) && is_dynamic(linter, data.dims[axis]))
      return data.dims[axis];
  return dim_unknown();
}

// x.view(1, -1) moves the batch into the features, where the weights of the next layer pin it.
static Dim dim_pinned_by_product(const Linter *linter, const Node *product, const Node *reshape) {
  Shape target = constant_target(linter, reshape), weights = shape_of(linter, &node_inputs(product)[1]);
  Dim batch = shape_dim(shape_of(linter, node_inputs(reshape)), 0);
  const Attribute *is_transposed = node_attribute(product, "transA");
  bool is_pinned = target.rank == 2 && target.dims[0].number > 0 && dim_is(target.dims[1], -1) &&
                   !(is_transposed && is_transposed->integer) && weights.rank == 2 &&
                   dim_is_number(weights.dims[0]) && dim_is_number(weights.dims[1]) &&
                   is_dynamic(linter, batch);
  return is_pinned ? batch : dim_unknown();
}

typedef struct {
  Fold fold;
  Dim first;
} Pins;

static void add_pin(Pins *pins, const Node *reshape, Dim dim) {
  if (!dim_is_known(dim))
    return;
  pins->first = pins->fold.count ? pins->first : dim;
  fold_add(&pins->fold, place_of_node(reshape), node_label(reshape));
}

static void find_pin(const Linter *linter, const Node *node, Pins *pins) {
  if (node_is(node, "Reshape")) {
    add_pin(pins, node, dim_pinned_by_reshape(linter, node));
  } else if (node_is(node, "Gemm") || node_is(node, "MatMul")) {
    const Value *features = node_inputs(node)->value;
    if (features && features->kind == VALUE_NODE_OUTPUT && node_is(features->producer, "Reshape"))
      add_pin(pins, features->producer, dim_pinned_by_product(linter, node, features->producer));
  }
}

static void report_pins(const Linter *linter, const Pins *pins) {
  if (!fold_report(linter, &pins->fold, RULE_PINNED_DIMENSION, "Reshape node",
                   "pins a dimension that the inputs declare dynamic",
                   "pin dimensions that the inputs declare dynamic"))
    return;
  Text dim = {.heap = linter->scratch->heap};
  dim_add_text(&dim, linter->table->types.algebra, pins->first);
  findings_help(
      linter->findings,
      "the constant shape fits only one size of '%s': put 0 or -1 in its place, compute it with Shape, "
      "or declare the size fixed",
      text_shown(linter->scratch, text_slice(&dim)));
  text_free(&dim);
}

void lint_operators(const Linter *linter) {
  bool wants_pins = linter->table->facts && findings_wanted(linter->findings, RULE_PINNED_DIMENSION);
  Fold training = {0};
  Pins pins = {0};
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    if (is_for_training(graph))
      continue;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const Node *node = &graph->nodes.at[i];
      if ((node_is(node, "Dropout") && dropout_trains(linter, node)) ||
          (node_is(node, "BatchNormalization") && batch_normalization_trains(node)))
        fold_add(&training, place_of_node(node), node_label(node));
      // A branch may be there for just the size that it pins.
      else if (wants_pins && graph->role == GRAPH_MAIN)
        find_pin(linter, node, &pins);
    }
  }
  if (fold_report(linter, &training, RULE_TRAINING_MODE, "node", "is in training mode",
                  "are in training mode"))
    findings_help(linter->findings,
                  "results will be random or depend on the batch: export in evaluation mode "
                  "(model.eval() in PyTorch)");
  report_pins(linter, &pins);
}
