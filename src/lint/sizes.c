// What the requirements say of the sizes that the inputs declare dynamic.
#include <inttypes.h>

#include "lint/linter.h"

// x.view(1, -1) moves the batch into the features, where the weights of the next layer pin it.
static const Node *pinning_node(const ValueTable *table, const Node *node) {
  const Value *features = node_is(node, "Gemm") || node_is(node, "MatMul") ? node_inputs(node)->value : NULL;
  const Node *reshape = value_producer(features);
  const Value *target = reshape && node_is(reshape, "Reshape") && reshape->input_count == 2
                            ? node_inputs(reshape)[1].value
                            : NULL;
  Shape shape = contents_as_shape(target ? table->facts[target->index].contents : NULL);
  return shape.rank == 2 && dim_is_number(shape.dims[0]) && shape.dims[0].number > 0 &&
                 dim_is(shape.dims[1], -1)
             ? reshape
             : node;
}

static void add_variable(Text *text, const Variable *variable) {
  if (variable->has_symbol)
    text_format(text, "'%.*s'", LIMIT_NAME_SHOWN, variable->spelling.data);
  else
    text_format(text, "dimension %d of '%s'", variable->places->axis, variable->places->input->name->text);
}

static void report_pin(const Linter *linter, const Node *node, const char *what, const char *condition) {
  const Name *name = node_label(node);
  Finding *finding =
      findings_add(linter->findings, RULE_PINNED_DIMENSION, place_of_node(node),
                   "%s node '%s' pins %s, which the inputs declare dynamic: the model needs %s",
                   node->op_type->text, name->text, what, condition);
  finding->subject = (Subject){name->text, linter->is_unfolded ? NULL : "model", NULL};
  findings_help(linter->findings, "%s, or declare the size fixed",
                node_is(node, "Reshape") ? "put 0 or -1 in the shape, compute it with Shape"
                                         : "let no operand keep the size that was traced");
}

// What a node with an error needs besides may only follow from that error.
static bool has_failed(const Analysis *analysis, const Node *node) {
  const Value *output = node->output_count ? node_outputs(node)->value : NULL;
  return output && !value_type(analysis->table, output);
}

// The user's own sizes pin their variables, and those that follow from them.
static void lint_pins(const Linter *linter, Analysis *unsized) {
  Solver *solver = &unsized->solution.solver;
  const Variable *variables = unsized->table->requirements.variables.at;
  if (unsized->emptied)
    report_pin(linter, unsized->solution.culprit.node, "a size", "it to be 0, as in an empty cache");
  Constraints pins = find_pins(&unsized->solution);
  Text what = {.heap = linter->scratch->heap};
  for (size_t i = 0; i < pins.count; i++) {
    text_clear(&what);
    for (size_t j = 0; j < pins.at[i].variables.count; j++) {
      const Variable *variable = &variables[pins.at[i].variables.at[j]];
      if (variable->range.low >= 0 || size_set_for(linter->analysis, variable) >= 0)
        continue;
      text_add(&what, what.bytes.count ? " and " : "");
      add_variable(&what, variable);
    }
    if (what.bytes.count && !has_failed(unsized, pins.at[i].node))
      report_pin(linter, pinning_node(unsized->table, pins.at[i].node), text_string(&what),
                 constraint_text(solver, pins.at[i]));
  }
  text_free(&what);
}

// The layers of a model repeat the same few claims.
static void lint_claims(const Linter *linter, Analysis *analysis) {
  static const Lint lint = {.rule = RULE_PINNED_DIMENSION,
                            .noun = "declaration",
                            .singular = "fixes a size that grows with the inputs",
                            .plural = "fix sizes that grow with the inputs"};
  const Requirements *requirements = &analysis->table->requirements;
  Map helps = map_new(linter->scratch);
  const Declaration *last = NULL;
  for (size_t i = 0; i < requirements->claims.count; i++) {
    Claim claim = requirements->claims.at[i];
    void **help = map_slot(&helps, (const Dim[]){claim.declared, claim.actual}, 2 * sizeof(Dim));
    if (help && !*help) {
      Text text = {.heap = linter->scratch->heap};
      if (claim_is_outgrown(&analysis->solution, analysis->table, claim)) {
        text_format(&text, "a size that is declared as %" PRId64 " is ", claim.declared.number);
        dim_add_text(&text, analysis->table->types.algebra, claim.actual);
        text_add(&text, "; optimisers and callers may trust the declaration, so correct or remove it");
      }
      *help = (void *)text_finish(&text, linter->findings->arena);
    }
    if (!help || !*(const char *)*help || claim.declaration == last)
      continue;
    last = claim.declaration;
    lint_add(linter, &lint, place_of_declaration(claim.graph, last), last->name);
    findings_last(linter->findings)->help = *help;
  }
}

static void note_requirements(const Linter *linter, Solution *solution) {
  Constraints constraints = constraints_prune(&solution->solver, solution->constraints);
  for (size_t i = 0; solution->answer != ANSWER_NONE && i < constraints.count; i++) {
    const Node *node = constraints.at[i].node;
    findings_add(linter->findings, RULE_SIZE_REQUIREMENT, place_of_node(node), "%s needs %s",
                 node->op_type->text, constraint_text(&solution->solver, constraints.at[i]));
    findings_help(linter->findings, "`onnxcheck sizes` gives a rule for all the sizes");
  }
}

void lint_sizes(const Linter *linter) {
  Analysis *analysis = linter->analysis;
  if (!analysis || !analysis->solution.solver.count)
    return;
  if (findings_wanted(linter->findings, RULE_PINNED_DIMENSION)) {
    // With sizes set, a model that has no requirement left has no pin either.
    Analysis *unsized = analysis->table->requirements.all.count ? analysis_unsized(analysis) : NULL;
    if (unsized)
      lint_pins(linter, unsized);
    lint_claims(linter, analysis);
  }
  if (findings_wanted(linter->findings, RULE_SIZE_REQUIREMENT))
    note_requirements(linter, &analysis->solution);
}
