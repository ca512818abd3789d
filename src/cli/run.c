// The commands that read models: check, shapes, sizes, fix, info, and targets with a model.
#include "cli/commands.h"

#include "base/limits.h"
#include "cli/fixing.h"
#include "cli/notices.h"
#include "cli/outputs.h"
#include "cli/overwrite.h"
#include "cli/pool.h"
#include "cli/progress.h"

// One to work in, and one whose result waits for its turn.
enum { SLOTS_PER_WORKER = 2 };

// A checker and its result are for one thread at a time, so they travel together.
typedef struct {
  onnxcheck_checker *checker;
  const Setup *setup; // that the checker is set up for
  onnxcheck_status status;
  onnxcheck_result *result;
} Slot;

typedef struct {
  Program *program;
  CommandId command;
  Paths paths;
  Setups setups;
  Inputs inputs;
  Outputs outputs;
  Progress progress;
  Slot *slots;
  size_t slot_count;
  Diagnostics diagnostics; // of the file that is being reported
  Summary summary;
  Notices notices;
  bool is_refused; // `targets` has met a model that will not load, or `fix` has left one as it should not be
} Run;

static void prepare_checker(const Run *run, Slot *slot, const Setup *setup) {
  slot->status = ONNXCHECK_OK;
  if (slot->setup == setup)
    return;
  onnxcheck_free(slot->checker);
  slot->checker = onnxcheck_new_with_cache(run->program->cache);
  slot->status = slot->checker ? settings_apply(&setup->settings, slot->checker) : ONNXCHECK_NO_MEMORY;
  slot->setup = slot->status == ONNXCHECK_OK ? setup : NULL;
}

static const char *failure_of(const Slot *slot) {
  if (slot->status == ONNXCHECK_OK)
    return NULL;
  return slot->checker ? onnxcheck_error(slot->checker) : "out of memory";
}

static void check_input(void *context, size_t job) {
  const Run *run = context;
  const Input *input = &run->inputs.at[job];
  Slot *slot = &run->slots[job % run->slot_count];
  if (input->failure)
    return;
  prepare_checker(run, slot, input->setup);
  if (slot->status != ONNXCHECK_OK)
    return;
  onnxcheck_enable(slot->checker, ONNXCHECK_EXCERPTS, run->outputs.wants_excerpts);
  onnxcheck_enable(slot->checker, ONNXCHECK_VERDICTS, run->command == COMMAND_TARGETS);
  onnxcheck_enable(slot->checker, ONNXCHECK_SIZES, run->command == COMMAND_SIZES);
  onnxcheck_enable(slot->checker, ONNXCHECK_NO_JSON, true);
  onnxcheck_enable(slot->checker, ONNXCHECK_UNFOLDED, input->is_baselined);
  onnxcheck_enable(slot->checker, ONNXCHECK_INFO, run->command == COMMAND_INFO);
  slot->status = run->command == COMMAND_FIX ? fixing_run(slot->checker, input, &slot->result)
                                             : input_check(slot->checker, input, &slot->result);
  // A clean model need not take up memory while it waits.
  if (run->command == COMMAND_CHECK && slot->result && !onnxcheck_diagnostic_at(slot->result, 0) &&
      !onnxcheck_data_file_at(slot->result, 0) && !input->setup->has_optional_sizes) {
    onnxcheck_result_free(slot->result);
    slot->result = NULL;
  }
}

// `info` describes a faulty model without judging it, and `targets` gives verdicts in place of diagnostics.
static void collect_diagnostics(Run *run, const Input *input, const onnxcheck_result *result) {
  if (result && !onnxcheck_info_of(result) && !onnxcheck_verdicts_of(result)) {
    const onnxcheck_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = onnxcheck_diagnostic_at(result, i)); i++)
      (void)VECTOR_PUSH(&run->program->arena, run->diagnostics, diagnostic);
  }
  if (run->outputs.baseline)
    baseline_record(run->outputs.baseline, input->absolute, &run->diagnostics);
  Baseline *baseline = run->outputs.baseline ? run->outputs.baseline : input->setup->baseline;
  if (baseline)
    baseline_filter(baseline, input->absolute, &run->diagnostics, &run->summary);
}

static const char *describe_failure(Run *run, const Input *input, const Slot *slot) {
  const char *failure = input->failure ? input->failure : failure_of(slot);
  if (!failure || input->failure)
    return failure;
  const char *named = arena_format(&run->program->arena, "cannot %s '%s': %s",
                                   run->command == COMMAND_FIX ? "fix" : "check", input->path, failure);
  return named ? named : failure;
}

static Outcome outcome_of(Run *run, const Input *input, const Slot *slot) {
  const Settings *settings = &input->setup->settings;
  Outcome outcome = {.path = input->path,
                     .failure = describe_failure(run, input, slot),
                     .result = slot->result,
                     .destination = fixing_destination(input),
                     .is_strict = settings_are_strict(settings),
                     .has_cap = settings_find(settings, OPTION_MAX_DIAGNOSTICS),
                     .cap = (size_t)settings_number(settings, OPTION_MAX_DIAGNOSTICS)};
  if (run->outputs.wants_repository_paths) {
    outcome.repository_path = paths_in_repository(&run->paths, input->absolute);
    outcome.working_folder = paths_working_folder_in_repository(&run->paths);
  }
  run->diagnostics.count = 0;
  if (!outcome.failure)
    collect_diagnostics(run, input, slot->result);
  outcome.diagnostics = run->diagnostics;
  for (size_t i = 0; i < run->diagnostics.count; i++)
    outcome.counts.of[onnxcheck_diagnostic_severity(run->diagnostics.at[i])]++;
  return outcome;
}

static void add_to_summary(Summary *summary, const Outcome *outcome) {
  summary->files++;
  summary->unchecked += outcome->failure != NULL;
  for (size_t severity = 0; severity < COUNT_OF(summary->counts.of); severity++)
    summary->counts.of[severity] += outcome->counts.of[severity];
  for (size_t i = 0; i < outcome->diagnostics.count; i++) {
    const onnxcheck_fix *fix = onnxcheck_diagnostic_fix(outcome->diagnostics.at[i]);
    summary->safe_fixes += fix && fix->is_safe;
    summary->unsafe_fixes += fix && !fix->is_safe;
  }
  const onnxcheck_repair *repair = outcome_repair(outcome);
  summary->is_after_fixes |= repair && repair->applied;
  summary->is_forecast |= repair && repair->applied && !repair_is_delivered(repair);
  summary->is_failed_by_strict |= outcome->is_strict && outcome->counts.of[ONNXCHECK_WARNING];
}

// With --target, one refusal fails `targets`; in the table of all, only that of each.
static bool is_refused(const Run *run, const Outcome *outcome) {
  size_t count = 0, refusals = 0;
  for (const onnxcheck_verdict *verdict = outcome_verdicts(outcome); verdict; verdict = verdict->next) {
    count++;
    refusals += verdict->effect == ONNXCHECK_REFUSES;
  }
  if (refusals && (refusals == count || settings_find(&run->setups.arguments->flags, OPTION_TARGET)))
    return true;
  const onnxcheck_repair *repair = outcome_repair(outcome);
  return repair && (repair->is_refused || (repair->had_errors && !repair_is_delivered(repair)));
}

static bool report_input(void *context, size_t job) {
  Run *run = context;
  const Input *input = &run->inputs.at[job];
  Slot *slot = &run->slots[job % run->slot_count];
  const Settings *settings = &run->inputs.at[0].setup->settings;
  if (slot->status == ONNXCHECK_OK ? !overwrite_check_data(run->program, settings, slot->result)
                                   : !overwrite_check_data_of(run->program, settings, input->path))
    return false;
  Outcome outcome = outcome_of(run, input, slot);
  add_to_summary(&run->summary, &outcome);
  if (outcome.result)
    notices_add_sizes(&run->notices, input->setup, outcome.result);
  run->is_refused |= is_refused(run, &outcome);
  const onnxcheck_repair *repair = outcome_repair(&outcome);
  if (repair && repair->model.data && run->program->host)
    text_add_slice(&run->program->host->fixed_model, slice_of_bytes(repair->model));
  progress_pause(&run->progress);
  if (outcome.failure)
    complain(run->program, "%s", outcome.failure);
  else if (slot->setup && run->command != COMMAND_TARGETS) // whose table says so itself
    notices_mention_stand_ins(&run->notices, slot->setup, slot->checker);
  bool is_written = outputs_add(&run->outputs, &outcome);
  progress_resume(&run->progress, job + 1);
  onnxcheck_result_free(slot->result);
  slot->result = NULL;
  return is_written && !run->program->heap.exhausted;
}

static size_t count_workers(const Run *run, const Settings *settings) {
  if (run->inputs.count == 1)
    return 1;
  int64_t asked = settings_number(settings, OPTION_JOBS);
  size_t count = !asked ? core_count() : asked < LIMIT_JOBS ? (size_t)asked : LIMIT_JOBS;
  return count < run->inputs.count ? count : run->inputs.count;
}

// A wrong setting stops the run before it starts. The checker that finds that out is the first slot's.
static bool try_settings(Run *run) {
  const Map *setups = &run->setups.setup_by_sources;
  for (size_t i = setups->values.count; i-- > 0;) {
    prepare_checker(run, &run->slots[0], setups->values.at[i]);
    if (failure_of(&run->slots[0]))
      return program_fail(run->program, "%s", failure_of(&run->slots[0]));
  }
  return true;
}

// A lint that is folded into one finding would let an accepted occurrence hide a new one.
static void mark_baselined(Run *run) {
  for (size_t i = 0; i < run->inputs.count; i++) {
    Input *input = &run->inputs.at[i];
    Baseline *baseline = input->failure ? NULL : input->setup->baseline;
    input->is_baselined = run->outputs.baseline || (baseline && baseline_knows(baseline, input->absolute));
  }
}

static bool execute(Run *run, const Arguments *arguments) {
  if (!setups_open(&run->setups, run->program, &run->paths, arguments) ||
      !inputs_find(&run->inputs, &run->setups))
    return false;
  const Settings *settings = &run->inputs.at[0].setup->settings;
  size_t worker_count = count_workers(run, settings);
  run->slot_count = worker_count == 1 ? 1 : worker_count * SLOTS_PER_WORKER;
  run->slots = ARENA_NEW(&run->program->arena, Slot, run->slot_count);
  if (!run->slots || !try_settings(run) || !outputs_open(&run->outputs, &run->setups, settings, &run->inputs))
    return false;

  mark_baselined(run);
  if (!settings_number(settings, OPTION_QUIET) && !run->program->host)
    progress_start(&run->progress, &run->inputs);
  pool_run(&(Jobs){run->inputs.count, worker_count, run->slot_count, run, check_input, report_input},
           &run->program->heap);
  progress_stop(&run->progress);
  notices_mention_unused_sizes(&run->notices);
  return !run->program->heap.exhausted && !run->program->error.bytes.count &&
         outputs_commit(&run->outputs, &run->summary);
}

static void run_free(Run *run) {
  for (size_t i = 0; run->slots && i < run->slot_count; i++) {
    onnxcheck_result_free(run->slots[i].result);
    onnxcheck_free(run->slots[i].checker);
  }
  outputs_close(&run->outputs);
}

Status run_on_models(Program *program, const Arguments *arguments) {
  Run run = {.program = program,
             .command = arguments->command,
             .paths = paths_new(&program->arena),
             .notices = notices_new(program)};
  bool is_done = execute(&run, arguments);
  run_free(&run);
  if (!is_done || run.summary.unchecked)
    return STATUS_TROUBLE;
  bool has_failed =
      run.summary.counts.of[ONNXCHECK_ERROR] || run.summary.is_failed_by_strict || run.is_refused;
  return has_failed ? STATUS_FAULTS : STATUS_PASSED;
}
