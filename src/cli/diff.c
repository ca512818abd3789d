// `onnxcheck diff`. The settings are those of the newer model.
#include "cli/commands.h"

#include "cli/outputs.h"
#include "cli/overwrite.h"

typedef struct {
  Program *program;
  Paths paths;
  Setups setups;
  Inputs inputs;
  Outputs outputs;
  const Settings *settings;
  onnxcheck_checker *checker;
  onnxcheck_result *results[2];
} DiffRun;

static bool has_no_folder(Program *program, const Arguments *arguments) {
  for (size_t i = 0; i < arguments->operands.count; i++)
    if (file_info(arguments->operands.at[i]).kind == FILE_FOLDER)
      return program_fail(program, "'%s' is a folder; diff takes two models", arguments->operands.at[i]);
  return true;
}

// A size may be one that only one of the two has. No lint is reported, so none is looked for.
static bool set_up(DiffRun *run) {
  onnxcheck_checker *checker = run->checker = program_new_checker(run->program);
  if (!checker)
    return false;
  if (settings_apply(run->settings, checker) != ONNXCHECK_OK)
    return program_fail(run->program, "%s", onnxcheck_error(checker));
  for (size_t i = 0; i < run->settings->count; i++)
    if (setting_is_size(&run->settings->at[i]))
      onnxcheck_make_size_optional(checker, run->settings->at[i].text);
  onnxcheck_set_severity(checker, "lint", ONNXCHECK_OFF);
  onnxcheck_set_severity(checker, "deep", ONNXCHECK_OFF);
  onnxcheck_enable(checker, ONNXCHECK_NO_JSON, true);
  return true;
}

static bool check_both(DiffRun *run) {
  for (size_t i = 0; i < 2; i++) {
    const Input *input = &run->inputs.at[i];
    onnxcheck_enable(run->checker, ONNXCHECK_COMPARABLE, i == 0);
    // To take a result as the older model is also the way to learn why it is no model.
    bool is_model = input_check(run->checker, input, &run->results[i]) == ONNXCHECK_OK &&
                    (onnxcheck_diff_of(run->results[i]) ||
                     onnxcheck_compare_with(run->checker, run->results[i]) == ONNXCHECK_OK);
    if (!is_model)
      return program_fail(run->program, "cannot compare '%s': %s", input->path,
                          onnxcheck_error(run->checker));
    if (!overwrite_check_data(run->program, run->settings, run->results[i]))
      return false;
  }
  for (size_t i = 0; i < run->settings->count; i++) {
    const Setting *setting = &run->settings->at[i];
    if (setting_is_size(setting) && !setting->is_configured &&
        !onnxcheck_size_was_used(run->results[0], setting->text) &&
        !onnxcheck_size_was_used(run->results[1], setting->text))
      return program_fail(run->program, "--%s '%s' fits neither model", options[setting->option].name,
                          setting->text);
  }
  return true;
}

static bool report(DiffRun *run) {
  Outcome outcome = {.path = run->inputs.at[1].path,
                     .older_path = run->inputs.at[0].path,
                     .result = run->results[1],
                     .has_cap = settings_find(run->settings, OPTION_MAX_DIAGNOSTICS),
                     .cap = (size_t)settings_number(run->settings, OPTION_MAX_DIAGNOSTICS)};
  (void)outputs_add(&run->outputs, &outcome);
  return outputs_commit(&run->outputs, &(Summary){.files = 1});
}

static bool execute(DiffRun *run, const Arguments *arguments) {
  if (!has_no_folder(run->program, arguments) ||
      !setups_open(&run->setups, run->program, &run->paths, arguments) ||
      !inputs_find(&run->inputs, &run->setups))
    return false;
  for (size_t i = 0; i < 2; i++)
    if (run->inputs.at[i].failure)
      return program_fail(run->program, "%s", run->inputs.at[i].failure);
  run->settings = &run->inputs.at[1].setup->settings;
  return set_up(run) && outputs_open(&run->outputs, &run->setups, run->settings, &run->inputs) &&
         check_both(run) && report(run);
}

Status run_diff(Program *program, const Arguments *arguments) {
  DiffRun run = {.program = program, .paths = paths_new(&program->arena)};
  bool is_done = execute(&run, arguments);
  const onnxcheck_difference *first = is_done ? onnxcheck_diff_of(run.results[1])->differences : NULL;
  Status status = !is_done ? STATUS_TROUBLE : first && first->fails ? STATUS_FAULTS : STATUS_PASSED;
  outputs_close(&run.outputs);
  onnxcheck_result_free(run.results[1]);
  onnxcheck_result_free(run.results[0]);
  onnxcheck_free(run.checker);
  return status;
}
