// Reshapes to a constant shape that pin a dimension which the inputs declare dynamic.
#include "base/map.h"
#include "lint/linter.h"

enum { LARGEST_CAP = 1 << 20 };

typedef struct {
  const Linter *linter;
  Algebra *algebra;
  Map unnamed; // from each dimension of the inputs that has neither size nor symbol, to its input's Value

  bool *is_counted; // by node: one Reshape may feed several products; NULL until there is a pin
} Pins;

static Shape shape_of(const Pins *pins, const Value *value) {
  return type_shape(value_type(pins->linter->table, value));
}

static void find_unnamed_dims(Pins *pins, const Graph *graph) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    Shape shape = shape_of(pins, graph->inputs.at[i].value);
    for (int axis = 0; axis < shape.rank; axis++) {
      Dim dim = shape.dims[axis];
      bool is_unnamed = dim_is_known(dim) && dim_origin(pins->algebra, dim) == ORIGIN_UNNAMED;
      void **slot = is_unnamed ? map_slot(&pins->unnamed, &dim, sizeof dim) : NULL;
      if (slot)
        *slot = graph->inputs.at[i].value;
    }
  }
}

// Whether the dimension grows with the inputs. One that a Slice has capped, as min(seq, 1), does not.
static bool is_dynamic(const Pins *pins, Dim dim) {
  if (dim.kind != DIM_EXPRESSION)
    return false;
  if (dim_origin(pins->algebra, dim) != ORIGIN_INPUT)
    return map_get(&pins->unnamed, &dim, sizeof dim);
  return !dim_always_at_least(pins->algebra, dim_of(LARGEST_CAP), dim);
}

// The target shape if it is all numbers that no caller can change; else unknown.
static Shape constant_target(const Pins *pins, const Node *reshape) {
  const Value *target = reshape->input_count == 2 ? node_inputs(reshape)[1].value : NULL;
  const Fact *fact = target ? &pins->linter->table->facts[target->index] : NULL;
  if (!fact || fact->element_assumptions & (ASSUMES_DEFAULT | ASSUMES_DECLARED))
    return shape_unknown();
  Shape shape = contents_as_shape(fact->contents);
  for (int axis = 0; axis < shape.rank; axis++)
    if (!dim_is_number(shape.dims[axis]))
      return shape_unknown();
  return shape;
}

static const char *dim_label(const Pins *pins, Dim dim) {
  Arena *scratch = pins->linter->scratch;
  const Value *input = map_get(&pins->unnamed, &dim, sizeof dim);
  Shape shape = shape_of(pins, input);
  for (int axis = 0; axis < shape.rank; axis++)
    if (dim_same(shape.dims[axis], dim))
      return arena_format(scratch, "dimension %d of '%s'", axis, input->name->text);
  Text text = {.heap = scratch->heap};
  dim_add_text(&text, pins->algebra, dim);
  const char *label = arena_format(scratch, "'%s'", text_shown(scratch, text_slice(&text)));
  text_free(&text);
  return label;
}

static void add_pin(Pins *pins, const Node *reshape, Dim dim) {
  Arena *scratch = pins->linter->scratch;
  if (!pins->is_counted)
    pins->is_counted = ARENA_NEW(scratch, bool, reshape->graph->nodes.count);
  bool *is_counted = pins->is_counted ? &pins->is_counted[reshape - reshape->graph->nodes.at] : NULL;
  if (!is_counted || *is_counted)
    return;
  *is_counted = true;
  static const Lint lint = {RULE_PINNED_DIMENSION, "Reshape node",
                            "pins a dimension that the inputs declare dynamic",
                            "pin dimensions that the inputs declare dynamic", NULL};
  const char *label = dim_label(pins, dim);
  lint_add_node(pins->linter, &lint, reshape);
  findings_help(pins->linter->findings,
                "the constant shape fits only one size of %s: put 0 or -1 in its place, compute it with "
                "Shape, or declare the size fixed",
                label ? label : "");
}

// Looks for a dynamic dimension that the target neither copies with a 0 nor leaves to a -1.
static void examine_reshape(Pins *pins, const Node *reshape) {
  Shape target = constant_target(pins, reshape), data = shape_of(pins, node_inputs(reshape)->value);
  if (target.rank == RANK_UNKNOWN)
    return;
  for (int axis = 0; axis < target.rank; axis++)
    if (target.dims[axis].number < 0)
      return;
  for (int axis = 0; axis < data.rank; axis++) {
    if (!dim_is(shape_dim(target, axis), 0) && is_dynamic(pins, data.dims[axis])) {
      add_pin(pins, reshape, data.dims[axis]);
      return;
    }
  }
}

// x.view(1, -1) moves the batch into the features, where the weights of the next layer pin it.
static void examine_product(Pins *pins, const Node *product) {
  const Value *features = node_inputs(product)->value;
  if (!features || features->kind != VALUE_NODE_OUTPUT || !node_is(features->producer, "Reshape"))
    return;
  const Node *reshape = features->producer;
  Shape target = constant_target(pins, reshape), weights = shape_of(pins, node_inputs(product)[1].value);
  if (target.rank != 2 || target.dims[0].number <= 0 || !dim_is(target.dims[1], -1))
    return;
  Dim batch = shape_dim(shape_of(pins, node_inputs(reshape)->value), 0);
  const Attribute *is_transposed = node_attribute(product, "transA");
  if (!(is_transposed && is_transposed->integer) && weights.rank == 2 && dim_is_number(weights.dims[0]) &&
      dim_is_number(weights.dims[1]) && is_dynamic(pins, batch))
    add_pin(pins, reshape, batch);
}

// Subgraphs are left out: a branch may be there for just the size that it pins.
void lint_pinned_dimensions(const Linter *linter) {
  if (!linter->table->facts || !findings_wanted(linter->findings, RULE_PINNED_DIMENSION))
    return;
  const Graph *graph = linter->model->graph;
  Pins pins = {
      .linter = linter, .algebra = linter->table->types.algebra, .unnamed = map_new(linter->scratch)};
  find_unnamed_dims(&pins, graph);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    if (node_is(node, "Reshape"))
      examine_reshape(&pins, node);
    else if (node_is(node, "Gemm") || node_is(node, "MatMul"))
      examine_product(&pins, node);
  }
}
