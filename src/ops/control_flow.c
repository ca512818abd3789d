// If and Loop.
#include "infer/extents.h"
#include "infer/subgraphs.h"
#include "ops/elements/numbers.h"
#include "ops/operators.h"

// 0 or 1 if the input certainly holds that; else unknown.
static Dim certain_truth(Op *op, size_t input) {
  Dim condition = op_integer(op, input);
  return dim_is_number(condition) && op_is_certain(op) ? dim_of(condition.number != 0) : dim_unknown();
}

static void require_single_controls(Op *op, size_t count) {
  for (size_t i = 0; i < count; i++)
    op_require_single(op, UNRUNNABLE, i);
}

// A branch that the declared shapes rule out is not to be held to them, as a Squeeze behind a test of the
// size.
static Reach reach_of(Op *op, Dim condition, bool wanted) {
  if (!dim_is_number(condition) || !op_is_certain_as_declared(op))
    return REACH_MAYBE;
  return (condition.number != 0) != wanted ? REACH_NEVER : op_is_certain(op) ? REACH_ALWAYS : REACH_MAYBE;
}

static const Graph *run_branch(Op *op, const char *name, Reach reach, Demands *demands) {
  const Graph *branch = op_graph(op, name);
  if (!op_require_graph_inputs(op, name, 0, "none: it reads outer values by name") ||
      !op_require_graph_outputs(op, name, op_output_count(op), "one for each output of the node"))
    return NULL;
  op_run_graph(op, branch, (GraphRun){.reach = reach, .demands = demands});
  return branch;
}

// The condition, if it is a formula of the variables.
static Dim truth_by_sizes(Op *op) {
  Dim truth = op_integer(op, 0);
  return truth.kind == DIM_EXPRESSION && dim_origin(op_algebra(op), truth) == ORIGIN_INPUT &&
                 op_is_certain(op)
             ? truth
             : dim_unknown();
}

static void require_of_branches(Op *op, Dim truth, const Demands demands[static 2]) {
  if (!dim_is_known(truth)) {
    op_require_of_either(op, demands[0], demands[1]);
    return;
  }
  op_require_unless(op, demands[0], op_at_most(op, truth, dim_of(0)));
  op_require_unless(op, demands[1], op_at_most(op, dim_of(1), truth));
}

static const Type *type_of_either(Op *op, Dim truth, const Type *a, const Type *b) {
  const Type *common = type_union(op_types(op), a, b);
  Dim *dims = dim_is_known(truth) ? op_copy_dims(op, type_shape(common)) : NULL;
  for (int i = 0; dims && i < common->rank; i++)
    dims[i] = select_by(op, truth, a->dims[i], b->dims[i]);
  return dims ? type_with_shape(op_types(op), common, (Shape){dims, common->rank}) : common;
}

static void run_if(Op *op) {
  require_single_controls(op, 1);
  Dim formula = truth_by_sizes(op), chosen = op_chosen_branch(op, formula);
  Dim truth = dim_is_known(chosen) ? chosen : certain_truth(op, 0),
      condition = dim_is_known(chosen) ? chosen : op_integer(op, 0);
  Demands demands[2] = {0};
  const Graph *then = run_branch(op, "then_branch", reach_of(op, condition, true), &demands[0]);
  const Graph *otherwise = run_branch(op, "else_branch", reach_of(op, condition, false), &demands[1]);
  require_of_branches(op, formula, demands);
  if (!then || !otherwise)
    return;
  op_count_runs(op, dim_is(truth, 0) ? NULL : then, dim_of(1));
  op_count_runs(op, dim_is(truth, 1) ? NULL : otherwise, dim_of(1));
  for (size_t i = 0; i < op_output_count(op); i++) {
    const Type *a = (dim_is(truth, 0) ? op_idle_graph_output : op_graph_output)(op, then, i);
    const Type *b = (dim_is(truth, 1) ? op_idle_graph_output : op_graph_output)(op, otherwise, i);
    if (dim_is_known(formula) && !dim_is_known(chosen) && type_shape(a).rank != type_shape(b).rank)
      op_offer_fork(op, i);
    if (types_conflict(a, b)) {
      op_fail(op, REJECTED, RULE_TYPE_MISMATCH,
              "gets output %zu as %s from then_branch, but as %s from else_branch", i, op_type_text(op, a),
              op_type_text(op, b));
      op_help(op, "the branches may differ in shape but not in type; Cast in one of them");
    }
    // Even a branch that does not run, or that we could not follow, has the other's type.
    const Type *common = type_with_shape(op_types(op), type_merge(op_types(op), a, b), shape_unknown());
    const Type *known = !dim_is_number(truth) ? type_of_either(op, formula, a, b) : truth.number ? a : b;
    op_set_type(op, i, type_merge(op_types(op), known, common));
    if (dim_is_number(truth))
      op_keep_graph_elements(op, i, truth.number ? then : otherwise, i);
  }
}

// The node's first two inputs are the trip count and the condition, and so are the body's. The body's first
// output is the condition. The carried values follow in each list.
typedef struct {
  const Graph *body;
  size_t carried_count;
  Argument *arguments;
  Reach reach;
  Demands *demands;
  bool is_steady; // a trial has found that the carried shapes stay the first iteration's
} Loop;

static bool run_body(Op *op, const Loop *loop, bool is_trial) {
  return op_run_graph(op, loop->body,
                      (GraphRun){loop->arguments, 2 + loop->carried_count, loop->reach, is_trial,
                                 loop->demands, loop->is_steady});
}

static void assume_first_shapes(Op *op, const Loop *loop, bool does_assume) {
  for (size_t i = 2; i < 2 + loop->carried_count; i++)
    loop->arguments[i].known = does_assume ? op_type(op, i) : NULL;
}

// Makes the assumed shapes cover what the last run gave back. Returns false if they did already.
static bool widen(Op *op, const Loop *loop) {
  bool has_changed = false;
  for (size_t i = 0; i < loop->carried_count; i++) {
    const Type **known = &loop->arguments[2 + i].known;
    const Type *wider = type_union(op_types(op), *known, op_graph_output(op, loop->body, 1 + i));
    has_changed |= wider != *known;
    *known = wider;
  }
  return has_changed;
}

static bool declares_carried_shapes(const Loop *loop) {
  for (size_t i = 2; i < 2 + loop->carried_count; i++) {
    const DeclaredType *type = loop->body->inputs.at[i].type;
    if (!type || !type->has_shape)
      return false;
    for (size_t axis = 0; axis < type->dims.count; axis++)
      if (!type->dims.at[axis].has_size)
        return false;
  }
  return true;
}

// Wider shapes would hide its faults. Later iterations may have other shapes to go with their numbers.
static void run_first_iteration(Op *op, const Loop *loop) {
  Extents *iteration = &loop->arguments[0].values, all = *iteration;
  iteration->at[0].greatest = dim_of(0);
  run_body(op, loop, false);
  *iteration = all;
}

// Runs the body with the carried shapes that hold in every iteration. Returns whether they are the first
// one's.
static bool run_iterations(Op *op, Loop *loop) {
  if (declares_carried_shapes(loop) || !op_can_try(op)) {
    run_body(op, loop, false);
    return true;
  }
  assume_first_shapes(op, loop, true);
  if (op_is_steady_loop(op)) {
    run_body(op, loop, false);
    return true;
  }
  if (!run_body(op, loop, true) && !op_is_in_trial(op))
    run_first_iteration(op, loop);
  bool is_settled = loop->is_steady = !widen(op, loop);
  if (!is_settled)
    op_note_changing_loop(op);
  for (int trial = 1; !is_settled && trial < LIMIT_LOOP_TRIALS && op_can_try(op); trial++) {
    run_body(op, loop, true);
    is_settled = !widen(op, loop);
  }
  if (is_settled && op_is_in_trial(op))
    return loop->is_steady;
  if (!is_settled)
    assume_first_shapes(op, loop, false);
  run_body(op, loop, false);
  return loop->is_steady;
}

// The body gives back the condition that it got, or the one that the loop started with.
static bool passes_condition_on(const Op *op, const Graph *body) {
  const Value *condition = body->outputs.at[0].value;
  if (condition && condition->kind == VALUE_NODE_OUTPUT && condition->producer->input_count == 1 &&
      (name_is(condition->producer->op_type, "Identity") || name_is(condition->producer->op_type, "Cast")))
    condition = node_inputs(condition->producer)[0].value;
  return condition && (condition == body->inputs.at[1].value || op_has_as_input(op, 1, condition));
}

static bool keeps_going(Op *op, const Graph *body) {
  return passes_condition_on(op, body) || dim_is(op_graph_integer(op, body, 0), 1);
}

// Follows each of a few iterations, and gives the carried outputs their shapes after the last. The body's
// values keep those that hold in all.
static void unroll(Op *op, const Loop *loop, int64_t trips, Caveats before_loop) {
  size_t count = 2 + loop->carried_count;
  Loop exact = *loop;
  exact.arguments = arena_copy(op_scratch(op), loop->arguments, count, sizeof *loop->arguments);
  if (!exact.arguments)
    return;
  assume_first_shapes(op, &exact, true);
  Caveats general = op_caveats(op);
  op_set_caveats(op, before_loop);
  Dim goes_on = dim_of(1);
  for (int64_t trip = 0; trip < LIMIT_LOOP_UNROLLING && dim_is(goes_on, 1) && op_can_try(op); trip++) {
    exact.arguments[0].values = extents_between(dim_of(trip), dim_of(trip), true);
    run_body(op, &exact, false);
    for (size_t i = 2; i < count; i++)
      exact.arguments[i].known = op_graph_output(op, loop->body, i - 1);
    goes_on = trip + 1 == trips             ? dim_of(0)
              : keeps_going(op, loop->body) ? dim_of(1)
                                            : op_graph_integer(op, loop->body, 0);
  }
  for (size_t i = 2; dim_is(goes_on, 0) && i < count; i++)
    op_set_type(op, i - 2, type_merge(op_types(op), exact.arguments[i].known, op_output_type(op, i - 2)));
  Caveats caveats = op_caveats(op);
  if (!dim_is(goes_on, 0) || op_output_count(op) > loop->carried_count)
    op_set_caveats(op, (Caveats){caveats.gap.kind ? caveats.gap : general.gap,
                                 caveats.assumptions | general.assumptions});
  run_body(op, loop, true);
}

static void set_loop_outputs(Op *op, const Loop *loop, Dim trips) {
  for (size_t i = 0; i < op_output_count(op); i++) {
    const Type *result = op_graph_output(op, loop->body, 1 + i);
    const Declaration *output = &loop->body->outputs.at[1 + i];
    if (output->value && output->value->kind == VALUE_INPUT &&
        (!output->type || output->type->kind == KIND_NONE))
      op_reference_refuses(op, output->name->text,
                           "has a body that gives back its input '%s' without declaring that output's type",
                           output->name->text);
    if (i >= loop->carried_count) {
      if (result && result->kind != KIND_TENSOR) {
        op_fail(op, REJECTED, RULE_TYPE_NOT_ALLOWED,
                "can stack only tensors, but its body gives %s as output %zu", op_type_text(op, result),
                1 + i);
        op_help(op, "carry a sequence or an optional from one iteration to the next instead");
      }
      op_set_tensor(op, i, type_element(result), op_with_new_dim(op, type_shape(result), 0, trips));
      continue;
    }
    const Type *first = op_type(op, 2 + i);
    // An optional value may come back unwrapped.
    if (first && result && first->kind == KIND_OPTIONAL && result->kind != KIND_OPTIONAL)
      first = first->inner;
    if (types_conflict(first, result)) {
      const char *input = op_input_text(op, 2 + i);
      op_fail(op, REJECTED, RULE_TYPE_MISMATCH, "carries %s, but its body gives it back as %s", input,
              op_type_text(op, result));
      op_help(op, "a carried value keeps its type in every iteration; check the order of the body's outputs");
    }
    const Type *common =
        type_with_shape(op_types(op), type_merge(op_types(op), result, first), shape_unknown());
    const Type *known = loop->reach == REACH_NEVER ? first : type_union(op_types(op), first, result);
    op_set_type(op, i, op_is_reference(op) ? common : type_merge(op_types(op), known, common));
  }
}

static bool has_loop_signature(Op *op, size_t carried_count) {
  if (op_output_count(op) < carried_count) {
    op_fail(op, UNRUNNABLE, RULE_SUBGRAPH_SIGNATURE, "carries %zu values, but has only %zu output%s",
            carried_count, op_output_count(op), PLURAL(op_output_count(op)));
    op_help(op, "give the node an output for each carried value");
  }
  return op_require_graph_inputs(op, "body", 2 + carried_count,
                                 "the iteration number, the condition and the carried values") &&
         op_require_graph_outputs(op, "body", 1 + op_output_count(op),
                                  "the condition, then one for each output of the node") &&
         op_output_count(op) >= carried_count;
}

static void run_loop(Op *op) {
  size_t carried_count = op_input_count(op) > 2 ? op_input_count(op) - 2 : 0;
  Demands demands = {0};
  Loop loop = {op_graph(op, "body"), carried_count, ARENA_NEW(op_scratch(op), Argument, 2 + carried_count),
               REACH_MAYBE,          &demands,      false};
  if (!has_loop_signature(op, carried_count) || !loop.arguments)
    return;
  require_single_controls(op, 2);
  loop.arguments[0].type = type_tensor(op_types(op), ELEMENT_INT64, shape_unknown());
  loop.arguments[1].type =
      op_has_input(op, 1) ? op_type(op, 1) : type_tensor(op_types(op), ELEMENT_BOOL, shape_unknown());
  if (!loop.body->inputs.at[0].type || !loop.body->inputs.at[0].type->dims.count)
    loop.arguments[0].known = type_tensor(op_types(op), ELEMENT_INT64, shape_scalar());
  for (size_t i = 2; i < 2 + carried_count; i++) {
    loop.arguments[i].type = type_with_shape(op_types(op), op_type(op, i), shape_unknown());
    // It may count the iterations.
    if (type_is_tensor(op_type(op, i)) && element_is_integer(op_element(op, i)))
      loop.arguments[i].values = extents_lost();
  }

  Dim starts = op_has_input(op, 1) ? certain_truth(op, 1) : dim_of(1);
  Dim most = op_max(op, op_integer(op, 0), dim_of(0));
  if (op_is_certain(op) && (dim_is(starts, 0) || dim_is(most, 0)))
    loop.reach = REACH_NEVER;
  else if (op_is_certain(op) && dim_is(starts, 1) &&
           (op_always_at_least(op, most, dim_of(1)) || !op_has_input(op, 0)))
    loop.reach = REACH_ALWAYS;
  Extents *iteration = &loop.arguments[0].values;
  *iteration = extents_between(dim_of(0), op_subtract(op, most, dim_of(1)),
                               dim_is(starts, 1) && passes_condition_on(op, loop.body));
  iteration->is_per_iteration = true;
  Caveats caveats = op_caveats(op);
  bool is_steady = run_iterations(op, &loop);
  op_require_unless(op, demands, dim_is(starts, 1) ? op_at_most(op, most, dim_of(0)) : known_to(true));

  bool is_counted = !op_is_reference(op) && dim_is(starts, 1) && keeps_going(op, loop.body);
  op_count_runs(op, loop.body, loop.reach == REACH_NEVER ? dim_of(0) : is_counted ? most : dim_unknown());
  set_loop_outputs(op, &loop, is_counted ? most : dim_unknown());
  int64_t trips = dim_is_number(most) ? most.number : op_has_input(op, 0) ? 0 : INT64_MAX;
  if (!is_steady && loop.reach == REACH_ALWAYS && trips && (!is_counted || trips <= LIMIT_LOOP_UNROLLING))
    unroll(op, &loop, trips, caveats);
  const Type *condition = op_graph_output(op, loop.body, 0);
  if (types_conflict(condition, type_tensor(op_types(op), ELEMENT_BOOL, shape_unknown()))) {
    op_fail(op, TOLERATED, RULE_TYPE_MISMATCH,
            "needs its body's first output to be the bool condition, but it is %s",
            op_type_text(op, condition));
    op_help(op, "the body's outputs are the condition, the carried values, then the values to stack");
  }
}

static const Operator operators[] = {
    {"If", 25, run_if},
    {"Loop", 25, run_loop},
};

const Family control_flow_family = {"", operators, COUNT_OF(operators)};
