// Which input sizes a model accepts.
#include <inttypes.h>
#include <stdio.h>

#include "api/result.h"
#include "ir/place.h"

typedef struct {
  Arena *arena;
  Analysis *analysis;
  Solver *solver;
  ServingRule rule;
  onnxcheck_variable *variables;
} SizesDescription;

static bool is_empty(const SizesDescription *sizes, size_t variable) {
  const int64_t *point = sizes->analysis->settings.point;
  return point && point[variable] == 0;
}

static const char *purpose_of(const Node *node) {
  static const struct {
    const char *operators, *purpose;
  } purposes[] = {
      {" Add Sub Mul Div Pow Mod Max Min Sum Mean Where And Or Xor Equal Less Greater LessOrEqual "
       "GreaterOrEqual PRelu ",
       "combines tensors that must match"},
      {" Concat ", "joins tensors that must match"},
      {" MatMul Gemm Einsum MatMulInteger FusedMatMul ", "multiplies tensors that must match"},
      {" Reshape ", "must keep the number of elements"},
      {" Expand ", "can only widen a size of 1"},
      {" Conv FusedConv QLinearConv ConvInteger MaxPool AveragePool LpPool STFT ",
       "needs room for its window"},
      {" Split SplitToSequence SpaceToDepth ", "cuts its input into parts"},
      {" Gather GatherElements GatherND ScatterND ScatterElements SequenceAt ", "needs its indices in range"},
      {" Pad ", "needs enough to pad"},
      {" Resize ConvTranspose ", "needs something to work on"},
      {" If ", "needs this in a branch"},
      {" TopK ", "needs enough to choose from"},
      {" Squeeze ", "removes a size of 1"},
  };
  char word[32];
  (void)snprintf(word, sizeof word, " %s ", node->op_type->text);
  for (size_t i = 0; i < COUNT_OF(purposes); i++)
    if (strstr(purposes[i].operators, word))
      return purposes[i].purpose;
  return "needs it";
}

static const char *reason_for(const SizesDescription *sizes, const Node *node, bool is_never_met) {
  const char *who = node_text(sizes->arena, node);
  if (is_never_met)
    return printable_text(sizes->arena, arena_format(sizes->arena, "%s fails whatever the sizes", who));
  // A value in a function has the fact of the last call only.
  bool is_lookup = name_is(node->op_type, "Gather") && node->input_count && !node->attribute_count &&
                   !node->graph->function;
  Dim rows = shape_dim(
      type_shape(is_lookup ? value_type(sizes->analysis->table, node_inputs(node)->value) : NULL), 0);
  return printable_text(
      sizes->arena, dim_is_number(rows) ? arena_format(sizes->arena, "%s reads a table of %" PRId64 " row%s",
                                                       who, rows.number, PLURAL(rows.number))
                                        : arena_format(sizes->arena, "%s %s", who, purpose_of(node)));
}

static const onnxcheck_requirement *prepend(const SizesDescription *sizes, const onnxcheck_requirement *list,
                                            const char *condition, const Node *node,
                                            const onnxcheck_variable *variable, bool is_never_met) {
  return PREPEND(sizes->arena, list, onnxcheck_requirement, condition,
                 location_of(sizes->arena, place_of_node(node), NULL), reason_for(sizes, node, is_never_met),
                 variable, is_never_met);
}

static const onnxcheck_requirement *list_constraints(const SizesDescription *sizes, Constraints constraints) {
  const onnxcheck_requirement *list = NULL;
  for (size_t i = constraints.count; i--;)
    list = prepend(sizes, list, constraint_text(sizes->solver, constraints.at[i]), constraints.at[i].node,
                   NULL, predicate_is(constraints.at[i].predicate, PREDICATE_FALSE));
  return list;
}

static const onnxcheck_requirement *list_simple(const SizesDescription *sizes) {
  const onnxcheck_requirement *list = list_constraints(sizes, sizes->rule.rest);
  Text text = {.heap = sizes->arena->heap};
  for (size_t i = sizes->solver->count; i--;) {
    const onnxcheck_variable *variable = &sizes->variables[i];
    const Node *cause = variable->formula ? sizes->analysis->solution.usual.causes[i] : sizes->rule.causes[i];
    if (variable->formula)
      text_format(&text, "%s == %s", variable->name, variable->formula);
    else if (sizes->rule.patterns[i].is_found)
      pattern_add_text(&text, sizes->solver, sizes->rule.patterns[i], (uint32_t)i);
    if (text.bytes.count)
      list = prepend(sizes, list, text_finish(&text, sizes->arena), cause, variable, false);
  }
  return list;
}

static int64_t failing_size(const SizesDescription *sizes, SizePattern pattern, uint32_t variable) {
  static const int64_t round_sizes[] = {100, 250, 500, 1000, 50, 25, 10, 5};
  const Predicate *own = pattern.multiple > 1
                             ? constraints_on(sizes->solver, sizes->analysis->solution.constraints, variable)
                             : NULL;
  for (size_t i = 0; own && i < COUNT_OF(round_sizes); i++) {
    int64_t size = round_sizes[i];
    if (size > pattern.bounds.low && size < pattern.bounds.high &&
        search_size(sizes->solver, predicate_not(sizes->solver->algebra, own), variable, (Bounds){size, size},
                    false) == size)
      return size;
  }
  return ONNXCHECK_UNKNOWN;
}

static const onnxcheck_axis *list_places(Arena *arena, const SizePlace *place) {
  const onnxcheck_axis *first = NULL, **end = &first;
  for (onnxcheck_axis *axis; place && (axis = ARENA_NEW(arena, onnxcheck_axis, 1)); place = place->next) {
    *axis = (onnxcheck_axis){NULL, bytes_of(place->input->name), place->axis};
    *end = axis;
    end = &axis->next;
  }
  return first;
}

static onnxcheck_variable describe_variable(const SizesDescription *sizes, uint32_t index, int64_t example,
                                            Truth may_be_empty) {
  static const onnxcheck_answer answers[] = {
      [TRUTH_NEVER] = ONNXCHECK_NO, [TRUTH_ALWAYS] = ONNXCHECK_YES, [TRUTH_OPEN] = ONNXCHECK_NOT_KNOWN};
  Solver *solver = sizes->solver;
  const Variable *variable = &solver->requirements->variables.at[index];
  const System *usual = &sizes->analysis->solution.usual;
  SizePattern pattern =
      sizes->rule.patterns[index].is_found ? sizes->rule.patterns[index] : pattern_of(solver, NULL, index);
  bool knows_neighbours = pattern.is_exact || pattern.is_exact_but_for_one;
  Text formula = {.heap = sizes->arena->heap};
  if (usual->causes[index])
    dim_add_text(&formula, solver->algebra, usual->values[index]);
  return (onnxcheck_variable){
      .next = index + 1 < solver->count ? &sizes->variables[index + 1] : NULL,
      .name = solver->names[index],
      .symbol = variable->has_symbol ? (onnxcheck_bytes){variable->spelling.data, variable->spelling.length}
                                     : (onnxcheck_bytes){0},
      .places = list_places(sizes->arena, variable->places),
      .example = example,
      .formula = usual->causes[index] ? text_finish(&formula, sizes->arena) : NULL,
      .low = pattern.bounds.low,
      .high = pattern.bounds.high == UNBOUNDED ? ONNXCHECK_UNKNOWN : pattern.bounds.high,
      .multiple = pattern.multiple,
      .remainder = pattern.remainder,
      .below = knows_neighbours ? pattern.below : 0,
      .above = knows_neighbours ? pattern.above : 0,
      .failing = failing_size(sizes, pattern, index),
      .may_be_empty = answers[may_be_empty]};
}

// Where the requirements leave something open, numbers may settle it, and the smallest sizes are the
// likeliest to fail. Returns NULL if no example is known.
static const int64_t *confirm_example(const SizesDescription *sizes) {
  static const int64_t least_sizes[] = {1, 64, 224};
  Solution *solution = &sizes->analysis->solution;
  for (size_t i = 0; sizes->rule.has_example && i < COUNT_OF(least_sizes) && !sizes->analysis->error; i++) {
    if (i && !serving_example(solution, &sizes->rule, least_sizes[i]))
      break;
    int64_t *point = arena_copy(sizes->arena, solution->solver.point, solution->solver.count, sizeof *point);
    for (size_t j = 0; point && j < solution->solver.count; j++)
      point[j] = is_empty(sizes, j) ? 0 : point[j];
    if (!solution->gap.kind || !solution->solver.count ||
        analysis_may_run(analysis_at(sizes->analysis, point)))
      return point;
  }
  return NULL;
}

// The solver's sizes start at 1, so these were set to 0 before it ran.
static void note_empty_variables(SizesDescription *sizes, const Node *cause) {
  for (size_t i = 0; i < sizes->solver->count; i++) {
    if (!is_empty(sizes, i))
      continue;
    sizes->rule.patterns[i] = (SizePattern){.multiple = 1, .is_found = true, .is_exact = true};
    sizes->rule.causes[i] = cause;
  }
}

static const onnxcheck_requirement *list_requirements(const SizesDescription *sizes) {
  Solver *solver = sizes->solver;
  const onnxcheck_requirement *list =
      list_constraints(sizes, constraints_prune(solver, sizes->analysis->solution.constraints));
  for (size_t i = solver->count; i--;)
    if (is_empty(sizes, i))
      list = prepend(sizes, list, arena_format(sizes->arena, "%s == 0", solver->names[i]),
                     sizes->rule.causes[i], NULL, false);
  return list;
}

const onnxcheck_sizes *model_sizes(Analysis *original) {
  Analysis *analysis = original->split ? original->split : original->emptied ? original->emptied : original;
  Solution *solution = &analysis->solution;
  Arena *arena = analysis->findings->arena;
  SizesDescription sizes = {arena, analysis, &solution->solver, serving_rule(solution),
                            ARENA_NEW(arena, onnxcheck_variable, solution->solver.count)};
  if (!sizes.variables || arena->heap->exhausted)
    return NULL;
  const int64_t *example = confirm_example(&sizes);
  const Truth *may_be_empty = caches_may_be_empty(analysis, &sizes.rule);
  if (arena->heap->exhausted)
    return NULL;
  note_empty_variables(&sizes, original->solution.culprit.node);
  for (uint32_t i = 0; i < solution->solver.count; i++)
    sizes.variables[i] =
        describe_variable(&sizes, i, example ? example[i] : ONNXCHECK_UNKNOWN, may_be_empty[i]);
  for (size_t i = 0; i < sizes.rule.rest.count; i++)
    for (size_t j = 0; j < sizes.rule.rest.at[i].variables.count; j++)
      sizes.variables[sizes.rule.rest.at[i].variables.at[j]].is_related = true;
  onnxcheck_sizes accepted = {
      solution->solver.count ? sizes.variables : NULL, list_requirements(&sizes), list_simple(&sizes),
      example != NULL, solution->gap.kind ? printable_text(arena, gap_text(arena, solution->gap)) : NULL};
  return arena_copy(arena, &accepted, 1, sizeof accepted);
}
