#include "api/diff.h"

#include "api/checker.h"
#include "ir/place.h"
#include "json/results.h"

static const char *const headings[TOPIC_COUNT] = {
    [TOPIC_BREAKS] = "Breaks callers", [TOPIC_BUDGETS] = "Budgets",
    [TOPIC_ERRORS] = "Errors",         [TOPIC_SIZES] = "Accepted sizes",
    [TOPIC_TARGETS] = "Targets",       [TOPIC_INTERFACE] = "Inputs and outputs",
    [TOPIC_OPSETS] = "Versions",       [TOPIC_WEIGHTS] = "Weights",
    [TOPIC_COSTS] = "Costs",           [TOPIC_OPERATORS] = "Operators",
    [TOPIC_VALUES] = "Values",         [TOPIC_CHANGED] = "Changed nodes",
    [TOPIC_REMOVED] = "Removed nodes", [TOPIC_ADDED] = "Added nodes",
    [TOPIC_METADATA] = "Metadata"};

onnxcheck_status onnxcheck_compare_with(onnxcheck_checker *checker, const onnxcheck_result *older) {
  if (older && !older->view.model)
    return checker_refuse(checker, "%s",
                          older->findings.all.count ? older->findings.all.at[0]->message : "it is no model");
  if (older && !older->outline)
    return checker_refuse(checker, older->model.graph ? "it was not checked under ONNXCHECK_COMPARABLE"
                                                      : "the model has no graph");
  checker->compared = older;
  return ONNXCHECK_OK;
}

static bool is_in_group(const Finding *finding, const char *group) {
  return strcmp(rule_get(finding->judgement.rule)->group, group) == 0;
}

static const char *kind_of_break(const Finding *finding) {
  if (finding->rule == RULE_INTERFACE_SIZES_LOST)
    return "sizes";
  const char *noun = finding->subject.key ? finding->subject.key : finding->place.steps[0].field;
  return noun && slice_starts_with(slice_of(noun), "input") ? "input" : "output";
}

// Returns whether sizes are lost. Fills `broken` with the ports that it names.
static bool take_findings(Differences *differences, const Findings *findings, Map *broken) {
  bool are_sizes_lost = false;
  for (size_t i = 0; i < findings->all.count; i++) {
    const Finding *finding = findings->all.at[i];
    bool is_error = finding->judgement.severity == ONNXCHECK_ERROR,
         is_about_sizes = finding->rule == RULE_INTERFACE_SIZES_LOST;
    if (!is_in_group(finding, "interface") && !is_in_group(finding, "budget"))
      continue;
    text_add(&differences->words, finding->message ? finding->message : "");
    if (finding->help && (is_about_sizes || finding->rule == RULE_BUDGET_NOT_JUDGED))
      text_format(&differences->words, "; %s", finding->help);
    if (is_in_group(finding, "budget"))
      differences_add(differences, is_error ? TOPIC_BUDGETS : TOPIC_COSTS, "cost");
    else
      differences_add(differences,
                      is_error         ? TOPIC_BREAKS
                      : is_about_sizes ? TOPIC_SIZES
                                       : TOPIC_INTERFACE,
                      kind_of_break(finding));
    const Declaration *port = place_declaration(finding->place);
    void **slot = port ? map_slot(broken, (const void *)&port, sizeof(const Declaration *)) : NULL;
    if (slot)
      *slot = broken;
    are_sizes_lost |= is_about_sizes;
  }
  return are_sizes_lost;
}

bool diff_overlooks(const onnxcheck_rule *rule) {
  return strcmp(rule->group, "external-data") == 0 || rule == rule_get(RULE_UNSORTED_NODES);
}

static size_t count_errors(const Findings *findings, const Finding **first) {
  size_t count = 0;
  for (size_t i = findings->all.count; i--;) {
    const Finding *finding = findings->all.at[i];
    if (finding->judgement.severity < ONNXCHECK_ERROR || is_in_group(finding, "interface") ||
        is_in_group(finding, "budget") || is_in_group(finding, "target") ||
        diff_overlooks(rule_get(finding->judgement.rule)))
      continue;
    *first = finding;
    count++;
  }
  return count;
}

static void compare_errors(Differences *differences, const Findings *old, const Findings *new) {
  const Finding *first = NULL, *unused;
  size_t before = count_errors(old, &unused), now = count_errors(new, &first);
  if (before == now)
    return;
  text_format(&differences->words, "it had %zu error%s, and now has %zu", before, PLURAL(before), now);
  if (first && now > before)
    text_format(&differences->words, ", such as: %s", first->message);
  differences_add(differences, TOPIC_ERRORS, "node");
}

static void compare_structure(Differences *differences, const Outline *old, const Outline *new) {
  Arena scratch = {.heap = differences->arena->heap};
  Matching matching = match_models(old, new, &scratch);
  if (!scratch.heap->exhausted) {
    compare_nodes(differences, &matching, &scratch);
    compare_functions(differences, &matching);
  }
  arena_free(&scratch);
}

static size_t count_between(const Differences *differences, Topic first, Topic last) {
  size_t count = 0;
  for (Topic topic = first; topic <= last; topic++)
    count += differences->of[topic].count;
  return count;
}

const onnxcheck_diff *results_diff(const onnxcheck_result *old, onnxcheck_result *new) {
  Arena *arena = &new->arena;
  Differences differences = {.arena = arena, .words = {.heap = arena->heap}};
  Map broken = map_new(arena);
  bool are_sizes_lost = take_findings(&differences, &new->findings, &broken);
  compare_errors(&differences, &old->findings, &new->findings);
  Analysis *unsized = analysis_unsized(&new->analysis);
  if (unsized)
    compare_sizes(&differences, old->unsized, unsized, are_sizes_lost);
  compare_targets(&differences, old->verdicts, new->verdicts);
  compare_interfaces(&differences, &old->model, &new->model, &broken);
  compare_contents(&differences, old->info, new->info);
  compare_structure(&differences, old->outline, new->outline);
  // Peak memory depends on the order of the nodes, which alone is no change.
  bool tells_memory = count_between(&differences, TOPIC_CHANGED, TOPIC_ADDED) ||
                      differences.of[TOPIC_BREAKS].count || differences.of[TOPIC_INTERFACE].count;
  compare_costs(&differences, old->info->cost, new->info->cost, tells_memory);
  compare_metadata(&differences, old->outline, new->outline);
  if (old->outline->unread_weights || new->outline->unread_weights) {
    text_format(&differences.words,
                "%zu tensors of the older model and %zu of the newer were not compared, since their data "
                "could not be read",
                old->outline->unread_weights, new->outline->unread_weights);
    differences_add(&differences, TOPIC_WEIGHTS, "weight");
  }
  text_free(&differences.words);

  onnxcheck_diff diff = {.has_compared_weights = new->outline->has_weights};
  for (Topic topic = TOPIC_COUNT; topic--;)
    for (size_t i = differences.of[topic].count; i--;)
      PREPEND(arena, diff.differences, onnxcheck_difference, differences.of[topic].at[i].kind,
              headings[topic], differences.of[topic].at[i].message, topic <= TOPIC_BUDGETS);
  return arena_copy(arena, &diff, 1, sizeof diff);
}
