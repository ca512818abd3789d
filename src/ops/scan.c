// Scan. At opset 8 it has a leading input of sequence lengths, and every tensor has a batch axis first.
#include "infer/extents.h"
#include "infer/subgraphs.h"
#include "ops/operators.h"

typedef struct {
  bool is_batched;
  size_t first_input;
  size_t state_count, scanned_count, stacked_count;
  Dim batch, length;
} Scan;

static bool count_operands(Op *op, Scan *scan) {
  size_t inputs = op_input_count(op) - scan->first_input;
  if (!op_require_between(op, REJECTED, "num_scan_inputs", 0, (int64_t)inputs))
    return false;
  scan->scanned_count = (size_t)op_int(op, "num_scan_inputs");
  scan->state_count = inputs - scan->scanned_count;
  if (op_output_count(op) < scan->state_count) {
    op_fail(op, REJECTED, RULE_SUBGRAPH_SIGNATURE, "has %zu state%s, but only %zu output%s",
            scan->state_count, PLURAL(scan->state_count), op_output_count(op), PLURAL(op_output_count(op)));
    op_help(op, "the inputs before the last 'num_scan_inputs' are states, and each needs an output");
    return false;
  }
  scan->stacked_count = op_output_count(op) - scan->state_count;
  return op_require_length(op, REJECTED, "scan_input_axes", (int64_t)scan->scanned_count,
                           "one member for each scanned input") &&
         op_require_length(op, REJECTED, "scan_output_axes", (int64_t)scan->stacked_count,
                           "one member for each stacked output") &&
         op_require_graph_inputs(op, "body", inputs, "the states, then a slice of each scanned input") &&
         op_require_graph_outputs(op, "body", op_output_count(op),
                                  "the states, then a slice of each stacked output");
}

// What the body gets of an input: a state whole, and a scanned input without its `axis`.
static const Type *argument_type(Op *op, Scan *scan, size_t input, bool is_scanned, int64_t axis) {
  Shape shape = op_shape(op, input);
  if (scan->is_batched) {
    op_require_rank_at_least(op, REJECTED, input, is_scanned ? 2 : 1);
    scan->batch = op_require_dim(op, REJECTED, input, 0, scan->batch, "the batch size of the other inputs");
    shape = shape_from(shape, 1);
  }
  if (is_scanned && shape.rank != RANK_UNKNOWN) {
    int along = op_axis(op, REJECTED, axis, shape.rank);
    scan->length = op_require_dim(op, REJECTED, input, along + scan->is_batched, scan->length,
                                  "the length of the other scanned inputs");
    shape = op_without_dim(op, shape, along);
  }
  return type_with_shape(op_types(op), op_type(op, input), shape);
}

static const Type *final_state(Op *op, size_t input, const Type *first, const Type *result) {
  if (types_conflict(first, result) || type_shapes_conflict(first, result)) {
    const char *state = op_input_text(op, input);
    op_fail(op, REJECTED, types_conflict(first, result) ? RULE_TYPE_MISMATCH : RULE_SHAPE_MISMATCH,
            "has the state %s, but its body gives it back as %s", state, op_type_text(op, result));
    op_help(op, "a state keeps its type and shape in every step; check the order of the body's outputs");
  }
  for (int i = 0; i < type_shape(first).rank; i++)
    op_require(op, UNRUNNABLE, op_equal(op, first->dims[i], shape_dim(type_shape(result), i)));
  return type_merge(op_types(op), first, result);
}

// At opset 8, onnx.checker takes these sizes from scanned inputs of three dimensions or more, and a state's
// batch also from that state.
static Dim leading_size(const Op *op, const Scan *scan, size_t output, int axis) {
  if (!scan->is_batched || !op_is_reference(op))
    return axis ? scan->length : scan->batch;
  Dim size = output < scan->state_count ? op_dim(op, scan->first_input + output, 0) : dim_unknown();
  for (size_t i = scan->first_input + scan->state_count; i < op_input_count(op); i++)
    if (op_rank(op, i) > 2)
      size = op_better(op, size, op_dim(op, i, axis));
  return size;
}

static void set_outputs(Op *op, const Scan *scan, const Graph *body, const Argument *arguments) {
  Ints axes = op_ints(op, "scan_output_axes");
  for (size_t i = 0; i < op_output_count(op); i++) {
    const Type *result = op_graph_output(op, body, i);
    if (result && result->kind != KIND_TENSOR) {
      op_fail(op, REJECTED, RULE_TYPE_NOT_ALLOWED,
              "works on tensors alone, but its body gives %s as output %zu", op_type_text(op, result), i);
      op_help(op, "use Loop, which can carry a sequence or an optional");
    }
    if (i < scan->state_count)
      result = final_state(op, scan->first_input + i, arguments[i].type, result);
    Shape shape = type_shape(result);
    if (i >= scan->state_count && shape.rank != RANK_UNKNOWN)
      shape = op_with_new_dim(op, shape,
                              op_axis(op, REJECTED, ints_at(axes, i - scan->state_count, 0), shape.rank + 1),
                              leading_size(op, scan, i, 1));
    op_set_tensor(op, i, type_element(result),
                  scan->is_batched ? op_with_new_dim(op, shape, 0, leading_size(op, scan, i, 0)) : shape);
  }
}

static void require_directions(Op *op, const char *attribute, size_t count, const char *meaning) {
  op_require_length(op, UNRUNNABLE, attribute, (int64_t)count, meaning);
  op_require_between(op, UNRUNNABLE, attribute, 0, 1);
}

static void run_scan(Op *op) {
  Scan scan = {.is_batched = op_version(op) == 8, .first_input = op_version(op) == 8};
  const Graph *body = op_graph(op, "body");
  Argument *arguments = ARENA_NEW(op_scratch(op), Argument, op_input_count(op));
  if (!arguments || !count_operands(op, &scan))
    return;
  Ints axes = op_ints(op, "scan_input_axes");
  size_t count = scan.state_count + scan.scanned_count;
  for (size_t i = 0; i < count; i++) {
    bool is_scanned = i >= scan.state_count;
    arguments[i].type = argument_type(op, &scan, scan.first_input + i, is_scanned,
                                      is_scanned ? ints_at(axes, i - scan.state_count, 0) : 0);
    if (op_follows_sizes(op, scan.first_input + i) ||
        (!is_scanned && element_is_integer(op_element(op, scan.first_input + i))))
      arguments[i].values = extents_lost();
  }
  if (op_has_failed(op))
    return;
  bool runs = op_always_at_least(op, scan.length, dim_of(1)) && !scan.is_batched;
  op_run_graph(op, body, (GraphRun){arguments, count, .reach = runs ? REACH_ALWAYS : REACH_MAYBE});
  op_count_runs(op, body, scan.is_batched ? op_multiply(op, scan.batch, scan.length) : scan.length);
  set_outputs(op, &scan, body, arguments);

  op_require_at_least(op, UNRUNNABLE, "num_scan_inputs", 1);
  require_directions(op, scan.is_batched ? "directions" : "scan_input_directions", scan.scanned_count,
                     "one member for each scanned input");
  require_directions(op, "scan_output_directions", scan.stacked_count, "one member for each stacked output");
  if (scan.is_batched)
    op_require_shape(op, UNRUNNABLE, 0, SHAPE(scan.batch), "[batch size]");
}

static const Operator operators[] = {
    {"Scan", 25, run_scan},
};

const Family scan_family = {"", operators, COUNT_OF(operators)};
