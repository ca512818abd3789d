// Fixing a model: rounds of checks and edits on a patchwork, of which only the last is written.
#include <inttypes.h>

#include "api/pipeline.h"
#include "api/save.h"
#include "ir/place.h"

static const onnxcheck_fix writing_sizes = {"declare the given sizes", true};

typedef struct {
  RuleId rule; // RULE_COUNT for the sizes
  onnxcheck_change change;
} Change;

typedef VECTOR(Change) Changes;

// The model after some fixes.
typedef struct {
  Arena arena;
  Patchwork patchwork;
  Changes changes;
  const char *flaw; // why it will not do, or NULL
} Draft;

typedef struct {
  onnxcheck_checker *checker;
  onnxcheck_status status; // the first failure ends all work
  Arena arena;
  Saving saving;
  FindingTally allowed;
  bool has_started, is_model, had_errors;
  bool withheld[RULE_COUNT];
  Changes declined;
} Fixer;

static bool goes_on(Fixer *fixer) {
  if (fixer->checker->heap.exhausted)
    fixer->status = ONNXCHECK_NO_MEMORY;
  return fixer->status == ONNXCHECK_OK;
}

// NULL after a failure.
static onnxcheck_result *check(Fixer *fixer, const Patchwork *model, FixRound round) {
  onnxcheck_result *result = NULL;
  round.withheld = fixer->withheld;
  if (goes_on(fixer))
    fixer->status = pipeline_check(fixer->checker, (ModelLocation){.patchwork = model}, &round, &result);
  if (!result || !model->original->read_error)
    return result;
  fixer->status = fail_to_read(fixer->checker, model->original);
  onnxcheck_result_free(result);
  return NULL;
}

static void apply_edits(Fixer *fixer, Draft *draft, const Edit *edits) {
  Patchwork before = draft->patchwork;
  draft->patchwork = patchwork_edited(&before, edits, &draft->arena);
  if (!goes_on(fixer))
    return;
  if (before.original->read_error) {
    fixer->status = fail_to_read(fixer->checker, before.original);
  } else if (draft->patchwork.size > LIMIT_MODEL_BYTES) {
    text_format(&fixer->checker->cause,
                "the fixed model would have %" PRId64
                " bytes, more than the 2 GiB that protobuf can hold; save its weights as external data first",
                draft->patchwork.size);
    fixer->status = ONNXCHECK_UNWRITABLE;
  }
}

static const char *name_concerned(const Finding *finding) {
  const Declaration *declaration = place_declaration(finding->place);
  bool is_about_node = finding->place.node && finding->rule == RULE_DUPLICATE_NODE_NAME;
  return declaration     ? declaration->name->text
         : is_about_node ? finding->place.node->name->text
                         : finding->subject.name;
}

static void note_change(Draft *draft, const Finding *finding) {
  for (size_t i = 0; i < draft->changes.count; i++) {
    Change *known = &draft->changes.at[i];
    if (known->rule == finding->judgement.rule && known->change.fix == finding->fix) {
      known->change.count++;
      return;
    }
  }
  const char *name = name_concerned(finding);
  Change change = {finding->judgement.rule,
                   {.rule = rule_get(finding->judgement.rule),
                    .fix = finding->fix,
                    .count = 1,
                    .name = name && *name ? text_shown(&draft->arena, slice_of(name)) : NULL}};
  (void)VECTOR_PUSH(&draft->arena, draft->changes, change);
}

static const char *describe_new_finding(Arena *arena, const onnxcheck_result *result,
                                        const Finding *finding) {
  const char *rule = rule_get(finding->judgement.rule)->name;
  for (size_t i = 0; i < result->findings.all.count; i++)
    for (const Finding *place = result->findings.all.at[i]; place; place = place->next_place)
      if (place == finding)
        return arena_format(arena, "the result would have a new finding, %s: %s", rule,
                            result->findings.all.at[i]->message);
  return arena_format(arena, "the result would have a new finding, %s", rule);
}

static void meet_original(Fixer *fixer, const onnxcheck_result *result) {
  fixer->has_started = true;
  fixer->is_model = result->view.model;
  for (size_t i = 0; i < result->findings.all.count; i++)
    fixer->had_errors |= result->findings.all.at[i]->judgement.severity == ONNXCHECK_ERROR;
  if (fixer->is_model && fixer->saving.destination)
    fixer->status = save_check_destination(&fixer->saving, &result->model);
}

// Returns whether it has changed the draft.
static bool run_round(Fixer *fixer, Draft *draft, bool is_last) {
  Arena scratch = {.heap = draft->arena.heap};
  FindingTally tally = tally_new(&scratch);
  onnxcheck_result *result =
      check(fixer, &draft->patchwork,
            (FixRound){TASK_MEND, .tally = fixer->has_started ? &tally : &fixer->allowed});
  if (result && !fixer->has_started)
    meet_original(fixer, result);
  size_t count = result ? result->mending.applied.count : 0;
  const Finding *excess = result && !count ? tally_excess(&tally, &fixer->allowed) : NULL;
  if (excess)
    draft->flaw = describe_new_finding(&fixer->arena, result, excess);
  for (size_t i = 0; i < count; i++)
    note_change(draft, result->mending.applied.at[i]);
  if (count && is_last)
    draft->flaw =
        arena_format(&fixer->arena, "there would still be more to fix after %d rounds", LIMIT_FIX_ROUNDS);
  else if (count && goes_on(fixer))
    apply_edits(fixer, draft, result->mending.edits);
  onnxcheck_result_free(result);
  arena_free(&scratch);
  return count && !is_last && goes_on(fixer);
}

static void run_rounds(Fixer *fixer, Draft *draft) {
  for (int round = 0; run_round(fixer, draft, round == LIMIT_FIX_ROUNDS); round++)
    continue;
}

// Applies all that is not withheld. The draft needs `start` for as long as it lives.
static Draft attempt(Fixer *fixer, const Patchwork *start) {
  Draft draft = {.arena = {.heap = fixer->arena.heap}, .patchwork = *start};
  run_rounds(fixer, &draft);
  return draft;
}

// Returns the new draft's flaw, or puts it in the place of the best.
static const char *try_afresh(Fixer *fixer, const Patchwork *start, Draft *best) {
  Draft draft = attempt(fixer, start);
  arena_free(draft.flaw ? &draft.arena : &best->arena);
  *best = draft.flaw ? *best : draft;
  return draft.flaw;
}

// The same, going on from the best draft.
static const char *try_on_top(Fixer *fixer, Draft *best) {
  Draft draft = {.arena = best->arena, .patchwork = best->patchwork};
  for (size_t i = 0; i < best->changes.count; i++)
    (void)VECTOR_PUSH(&draft.arena, draft.changes, best->changes.at[i]);
  run_rounds(fixer, &draft);
  best->arena = draft.arena;
  *best = draft.flaw ? *best : draft;
  return draft.flaw;
}

// Admits the rules of a flawed draft one by one. One may need another to clean up after it, so those that
// fail are tried again while that helps. A rule may have another fix once the others are made, so last they
// are tried on that result. Returns the best draft, which has a flaw only if `start` has.
static Draft sift(Fixer *fixer, const Patchwork *start, const Changes *tried) {
  const char *flaws[RULE_COUNT] = {0};
  for (size_t i = 0; i < tried->count; i++)
    fixer->withheld[tried->at[i].rule] = true;
  Draft best = attempt(fixer, start);
  size_t attempts = 0;
  for (int is_on_top = 0; is_on_top <= (best.changes.count > 0); is_on_top++) {
    for (size_t i = 0, since_gain = 0;
         since_gain < tried->count && attempts < LIMIT_FIX_ATTEMPTS && goes_on(fixer); i++, since_gain++) {
      RuleId rule = tried->at[i % tried->count].rule;
      if (!fixer->withheld[rule])
        continue;
      fixer->withheld[rule] = false;
      flaws[rule] = is_on_top ? try_on_top(fixer, &best) : try_afresh(fixer, start, &best);
      attempts++;
      fixer->withheld[rule] = flaws[rule];
      since_gain = flaws[rule] ? since_gain : 0;
    }
  }
  for (size_t i = 0; i < tried->count; i++) {
    Change change = tried->at[i];
    change.change.reason =
        flaws[change.rule] ? flaws[change.rule] : "too many other fixes had to be tried first";
    change.change.name =
        change.change.name ? arena_string(&fixer->arena, slice_of(change.change.name)) : NULL;
    if (fixer->withheld[change.rule])
      (void)VECTOR_PUSH(&fixer->arena, fixer->declined, change);
  }
  return best;
}

static Draft settle(Fixer *fixer, const Patchwork *start) {
  Draft draft = attempt(fixer, start);
  if (!draft.flaw || !draft.changes.count || !goes_on(fixer))
    return draft;
  Draft best = sift(fixer, start, &draft.changes);
  arena_free(&draft.arena);
  return best;
}

// A check passes over a symbol that is given for a fixed size, but here it would be taken for a promise.
static void refuse_to_free_sizes(Fixer *fixer, const onnxcheck_result *result) {
  const Graph *graph = result->model.graph;
  for (size_t i = 0; graph && i < graph->inputs.count && goes_on(fixer); i++) {
    const GivenSize *shape = given_size(&result->sizes.shapes, graph->inputs.at[i].name);
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; shape && type && axis < type->dims.count && goes_on(fixer); axis++) {
      if (!shape->dims[axis].symbol || !type->dims.at[axis].has_size || type->dims.at[axis].size < 0)
        continue;
      text_format(&fixer->checker->cause,
                  "dimension %zu of input '%s' is fixed at %" PRId64
                  "; export the model with that axis dynamic",
                  axis, graph->inputs.at[i].name->text, type->dims.at[axis].size);
      fixer->status = ONNXCHECK_BAD_SETTING;
    }
  }
}

// The warnings that a check at those sizes gives are no reason to refuse them.
static Draft declare_sizes(Fixer *fixer, const Patchwork *start) {
  Draft draft = {.arena = {.heap = fixer->arena.heap}, .patchwork = *start};
  FindingTally tally = tally_new(&fixer->arena);
  onnxcheck_result *result = check(fixer, start, (FixRound){TASK_WRITE_SIZES, true, .tally = &tally});
  if (result)
    refuse_to_free_sizes(fixer, result);
  if (result && goes_on(fixer) && result->mending.edits->fields) {
    tally_allow_warnings(&fixer->allowed, &tally);
    (void)VECTOR_PUSH(&draft.arena, draft.changes, (Change){RULE_COUNT, {.fix = &writing_sizes, .count = 1}});
    apply_edits(fixer, &draft, result->mending.edits);
  }
  onnxcheck_result_free(result);
  return draft;
}

static const onnxcheck_change *prepend_changes(Arena *arena, const onnxcheck_change *list,
                                               const Changes *changes) {
  for (size_t i = changes->count; i--;) {
    onnxcheck_change change = changes->at[i].change;
    change.next = list;
    change.name = change.name ? arena_string(arena, slice_of(change.name)) : NULL;
    change.reason = change.reason ? arena_string(arena, slice_of(change.reason)) : NULL;
    list = arena_copy(arena, &change, 1, sizeof change);
  }
  return list;
}

static void deliver(Fixer *fixer, const Patchwork *model, onnxcheck_result *result,
                    onnxcheck_repair *repair) {
  const Saving *saving = &fixer->saving;
  if (saving->destination && (repair->applied || !save_is_in_place(saving))) {
    fixer->status = save_model(saving, model, &result->model);
    repair->is_saved = true;
  } else if (saving->original->buffer && !saving->original->storage && repair->applied) {
    char *bytes = arena_allocate(&result->arena, (size_t)model->size + 1);
    if (bytes && patchwork_read(model, 0, bytes, (size_t)model->size)) {
      bytes[model->size] = '\0';
      repair->model = (onnxcheck_bytes){bytes, (size_t)model->size};
    }
  }
}

enum { STAGE_FIXED, STAGE_SIZED, STAGE_TIDIED, STAGE_COUNT };

static onnxcheck_result *conclude(Fixer *fixer, const Draft *stages) {
  const char *refusal = stages[STAGE_TIDIED].flaw;
  const Patchwork *model = &stages[refusal ? STAGE_FIXED : STAGE_TIDIED].patchwork;
  onnxcheck_result *result = check(fixer, model, (FixRound){TASK_REPORT, .has_sizes = refusal});
  onnxcheck_repair *repair =
      result && fixer->is_model ? ARENA_NEW(&result->arena, onnxcheck_repair, 1) : NULL;
  if (repair && refusal)
    (void)VECTOR_PUSH(&fixer->arena, fixer->declined,
                      (Change){RULE_COUNT, {.fix = &writing_sizes, .count = 1, .reason = refusal}});
  if (repair) {
    *repair = (onnxcheck_repair){.withheld = prepend_changes(&result->arena, NULL, &fixer->declined),
                                 .is_refused = refusal,
                                 .had_errors = fixer->had_errors};
    for (size_t stage = refusal ? 0 : STAGE_COUNT; stage--;)
      repair->applied = prepend_changes(&result->arena, repair->applied, &stages[stage].changes);
    result->repair = repair;
  }
  if (repair && !refusal && !result->heap.exhausted && goes_on(fixer))
    deliver(fixer, model, result, repair);
  if (result && result->heap.exhausted)
    fixer->status = ONNXCHECK_NO_MEMORY;
  return result;
}

static onnxcheck_result *fix_source(Fixer *fixer, Source *original) {
  const GivenSizes *sizes = &fixer->checker->sizes;
  Patchwork whole = patchwork_of(original, &fixer->arena);
  Draft stages[STAGE_COUNT] = {settle(fixer, &whole)};
  stages[STAGE_TIDIED].patchwork = stages[STAGE_FIXED].patchwork;
  if (fixer->is_model && (sizes->dims.values.count || sizes->shapes.values.count))
    stages[STAGE_SIZED] = declare_sizes(fixer, &stages[STAGE_FIXED].patchwork);
  if (stages[STAGE_SIZED].changes.count) {
    // What was withheld may do no harm at those sizes.
    memset(fixer->withheld, 0, sizeof fixer->withheld);
    fixer->declined.count = 0;
    stages[STAGE_TIDIED] = settle(fixer, &stages[STAGE_SIZED].patchwork);
  }
  onnxcheck_result *result = conclude(fixer, stages);
  for (size_t stage = 0; stage < STAGE_COUNT; stage++)
    arena_free(&stages[stage].arena);
  return result;
}

// A model can declare neither a range nor a value.
static const GivenSize *undeclarable(const GivenSizes *given) {
  const Map *maps[] = {&given->dims, &given->shapes};
  for (size_t m = 0; m < COUNT_OF(maps); m++) {
    for (size_t i = 0; i < maps[m]->values.count; i++) {
      const GivenSize *size = maps[m]->values.at[i];
      for (size_t axis = 0; axis < size->rank; axis++)
        if (size->dims[axis].range.low >= 0 && size->dims[axis].range.low != size->dims[axis].range.high)
          return size;
    }
  }
  return given->values.values.count ? given->values.values.at[0] : NULL;
}

static onnxcheck_status fix(onnxcheck_checker *checker, ModelLocation model, const char *destination,
                            onnxcheck_result **result) {
  *result = NULL;
  const GivenSize *size = undeclarable(&checker->sizes);
  if (size)
    return checker_refuse(
        checker, "'%s' is given a range or a value, but a model can declare only one size for a dimension",
        size->name);
  Source original;
  Fixer fixer = {.checker = checker, .arena = {.heap = &checker->heap}};
  fixer.allowed = tally_new(&fixer.arena);
  fixer.saving = (Saving){checker, &fixer.arena, &original,
                          model.path ? file_info(model.path) : (FileInfo){0}, destination};
  if (!pipeline_open(checker, &original, model))
    fixer.status = ONNXCHECK_UNREADABLE;
  else
    *result = fix_source(&fixer, &original);
  source_close(&original);
  arena_free(&fixer.arena);
  if (!goes_on(&fixer)) {
    onnxcheck_result_free(*result);
    *result = NULL;
  }
  return checker_conclude(checker, fixer.status);
}

onnxcheck_status onnxcheck_fix_file(onnxcheck_checker *checker, const char *path, const char *destination,
                                    onnxcheck_result **result) {
  return fix(checker, (ModelLocation){.path = path}, destination, result);
}

onnxcheck_status onnxcheck_fix_descriptor(onnxcheck_checker *checker, int descriptor, const char *destination,
                                          onnxcheck_result **result) {
  return fix(checker, (ModelLocation){.descriptor = &descriptor}, destination, result);
}

onnxcheck_status onnxcheck_fix_buffer(onnxcheck_checker *checker, const void *data, size_t size,
                                      onnxcheck_result **result) {
  return onnxcheck_fix_buffer_into(checker, data, size, NULL, result);
}

onnxcheck_status onnxcheck_fix_buffer_into(onnxcheck_checker *checker, const void *data, size_t size,
                                           const char *destination, onnxcheck_result **result) {
  return fix(checker, (ModelLocation){.buffer = {size ? data : "", size}}, destination, result);
}

const onnxcheck_repair *onnxcheck_repair_of(const onnxcheck_result *result) {
  return result->repair;
}
