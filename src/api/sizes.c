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
} Account;

static bool is_empty(const Account *account, size_t variable) {
  const int64_t *point = account->analysis->settings.point;
  return point && point[variable] == 0;
}

static const char *printable(Arena *arena, const char *words) {
  Text text = {.heap = arena->heap};
  text_add_printable(&text, slice_if(words));
  return text_finish(&text, arena);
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

static const char *reason_for(const Account *account, const Node *node) {
  const char *who = node_text(account->arena, node);
  // A value in a function has the fact of the last call only.
  bool is_lookup = name_is(node->op_type, "Gather") && node->input_count && !node->attribute_count &&
                   !node->graph->function;
  Dim rows = shape_dim(
      type_shape(is_lookup ? value_type(account->analysis->table, node_inputs(node)->value) : NULL), 0);
  return printable(account->arena, dim_is_number(rows)
                                       ? arena_format(account->arena, "%s reads a table of %" PRId64 " row%s",
                                                      who, rows.number, PLURAL(rows.number))
                                       : arena_format(account->arena, "%s %s", who, purpose_of(node)));
}

static const onnxcheck_requirement *prepend(const Account *account, const onnxcheck_requirement *list,
                                            const char *condition, const Node *node,
                                            const onnxcheck_variable *variable, bool is_never_met) {
  return PREPEND(account->arena, list, onnxcheck_requirement, condition,
                 location_of(account->arena, place_of_node(node), NULL), reason_for(account, node), variable,
                 is_never_met);
}

static const onnxcheck_requirement *list_constraints(const Account *account, Constraints constraints) {
  const onnxcheck_requirement *list = NULL;
  for (size_t i = constraints.count; i--;)
    list = prepend(account, list, constraint_text(account->solver, constraints.at[i]), constraints.at[i].node,
                   NULL, predicate_is(constraints.at[i].predicate, PREDICATE_FALSE));
  return list;
}

static const onnxcheck_requirement *list_simple(const Account *account) {
  const onnxcheck_requirement *list = list_constraints(account, account->rule.rest);
  Text text = {.heap = account->arena->heap};
  for (size_t i = account->solver->count; i--;) {
    const onnxcheck_variable *variable = &account->variables[i];
    const Node *cause =
        variable->formula ? account->analysis->solution.usual.causes[i] : account->rule.causes[i];
    if (variable->formula)
      text_format(&text, "%s == %s", variable->name, variable->formula);
    else if (account->rule.patterns[i].is_found)
      pattern_add_text(&text, account->solver, account->rule.patterns[i], (uint32_t)i);
    if (text.bytes.count)
      list = prepend(account, list, text_finish(&text, account->arena), cause, variable, false);
  }
  return list;
}

static int64_t failing_size(const Account *account, SizePattern pattern, uint32_t variable) {
  static const int64_t round_sizes[] = {100, 250, 500, 1000, 50, 25, 10, 5};
  const Predicate *own =
      pattern.multiple > 1
          ? constraints_on(account->solver, account->analysis->solution.constraints, variable)
          : NULL;
  for (size_t i = 0; own && i < COUNT_OF(round_sizes); i++) {
    int64_t size = round_sizes[i];
    if (size > pattern.bounds.low && size < pattern.bounds.high &&
        search_size(account->solver, predicate_not(account->solver->algebra, own), variable,
                    (Bounds){size, size}, false) == size)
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

static onnxcheck_variable describe_variable(const Account *account, uint32_t index, int64_t example,
                                            Truth may_be_empty) {
  static const onnxcheck_answer answers[] = {
      [TRUTH_NEVER] = ONNXCHECK_NO, [TRUTH_ALWAYS] = ONNXCHECK_YES, [TRUTH_OPEN] = ONNXCHECK_NOT_KNOWN};
  Solver *solver = account->solver;
  const Variable *variable = &solver->requirements->variables.at[index];
  const System *usual = &account->analysis->solution.usual;
  SizePattern pattern = account->rule.patterns[index].is_found ? account->rule.patterns[index]
                                                               : pattern_of(solver, NULL, index);
  bool knows_neighbours = pattern.is_exact || pattern.is_exact_but_for_one;
  Text formula = {.heap = account->arena->heap};
  if (usual->causes[index])
    dim_add_text(&formula, solver->algebra, usual->values[index]);
  return (onnxcheck_variable){
      .next = index + 1 < solver->count ? &account->variables[index + 1] : NULL,
      .name = solver->names[index],
      .symbol = variable->has_symbol ? (onnxcheck_bytes){variable->spelling.data, variable->spelling.length}
                                     : (onnxcheck_bytes){0},
      .places = list_places(account->arena, variable->places),
      .example = example,
      .formula = usual->causes[index] ? text_finish(&formula, account->arena) : NULL,
      .low = pattern.bounds.low,
      .high = pattern.bounds.high == UNBOUNDED ? ONNXCHECK_UNKNOWN : pattern.bounds.high,
      .multiple = pattern.multiple,
      .remainder = pattern.remainder,
      .below = knows_neighbours ? pattern.below : 0,
      .above = knows_neighbours ? pattern.above : 0,
      .failing = failing_size(account, pattern, index),
      .may_be_empty = answers[may_be_empty]};
}

// Where the requirements leave something open, numbers may settle it, and the smallest sizes are the
// likeliest to fail. Returns NULL if no example is known.
static const int64_t *confirm_example(const Account *account) {
  static const int64_t least_sizes[] = {1, 64, 224};
  Solution *solution = &account->analysis->solution;
  for (size_t i = 0;
       account->rule.has_example && i < COUNT_OF(least_sizes) && !analysis_error(account->analysis); i++) {
    if (i && !serving_example(solution, &account->rule, least_sizes[i]))
      break;
    int64_t *point =
        arena_copy(account->arena, solution->solver.point, solution->solver.count, sizeof *point);
    for (size_t j = 0; point && j < solution->solver.count; j++)
      point[j] = is_empty(account, j) ? 0 : point[j];
    if (!solution->gap.kind || !solution->solver.count ||
        analysis_may_run(analysis_at(account->analysis, point)))
      return point;
  }
  return NULL;
}

// The solver's sizes start at 1, so these were set to 0 before it ran.
static void note_empty_variables(Account *account, const Node *cause) {
  for (size_t i = 0; i < account->solver->count; i++) {
    if (!is_empty(account, i))
      continue;
    account->rule.patterns[i] = (SizePattern){.multiple = 1, .is_found = true, .is_exact = true};
    account->rule.causes[i] = cause;
  }
}

static const onnxcheck_requirement *list_requirements(const Account *account) {
  Solver *solver = account->solver;
  const onnxcheck_requirement *list =
      list_constraints(account, constraints_prune(solver, account->analysis->solution.constraints));
  for (size_t i = solver->count; i--;)
    if (is_empty(account, i))
      list = prepend(account, list, arena_format(account->arena, "%s == 0", solver->names[i]),
                     account->rule.causes[i], NULL, false);
  return list;
}

const onnxcheck_sizes *model_sizes(Analysis *original) {
  Analysis *analysis = original->split ? original->split : original->emptied ? original->emptied : original;
  Solution *solution = &analysis->solution;
  Arena *arena = analysis->findings->arena;
  Account account = {arena, analysis, &solution->solver, serving_rule(solution),
                     ARENA_NEW(arena, onnxcheck_variable, solution->solver.count)};
  if (!account.variables || arena->heap->exhausted)
    return NULL;
  const int64_t *example = confirm_example(&account);
  const Truth *may_be_empty = caches_may_be_empty(analysis, &account.rule);
  if (arena->heap->exhausted)
    return NULL;
  note_empty_variables(&account, original->solution.culprit.node);
  for (uint32_t i = 0; i < solution->solver.count; i++)
    account.variables[i] =
        describe_variable(&account, i, example ? example[i] : ONNXCHECK_UNKNOWN, may_be_empty[i]);
  for (size_t i = 0; i < account.rule.rest.count; i++)
    for (size_t j = 0; j < account.rule.rest.at[i].variables.count; j++)
      account.variables[account.rule.rest.at[i].variables.at[j]].is_related = true;
  onnxcheck_sizes sizes = {solution->solver.count ? account.variables : NULL, list_requirements(&account),
                           list_simple(&account), example != NULL,
                           solution->gap.kind ? printable(arena, gap_text(arena, solution->gap)) : NULL};
  return arena_copy(arena, &sizes, 1, sizeof sizes);
}
