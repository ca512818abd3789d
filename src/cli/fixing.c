#include "cli/fixing.h"

#include "port/process.h"

const char *fixing_destination(const Input *input) {
  const Settings *settings = &input->setup->settings;
  return settings_find(settings, OPTION_IN_PLACE) ? input->path : settings_text(settings, OPTION_SAVE);
}

bool fixing_takes_standard_output(const Settings *settings) {
  const char *path = settings_text(settings, OPTION_SAVE);
  return path && (strcmp(path, "-") == 0 || is_same_file(file_info(path), descriptor_info(STANDARD_OUTPUT)));
}

bool fixing_check(const Setups *setups, const Inputs *inputs) {
  Program *program = setups->program;
  const Settings *flags = &setups->arguments->flags;
  const char *saved = settings_text(flags, OPTION_SAVE), *report = settings_text(flags, OPTION_OUTPUT);
  if (saved && inputs->count > 1)
    return program_fail(program, "--save takes one model, but %zu are given; use --in-place", inputs->count);
  if (fixing_takes_standard_output(flags) && is_terminal(STANDARD_OUTPUT))
    return program_fail(program, "a model is not written to a terminal; pipe it on, or name a file");
  if (saved && report &&
      (strcmp(paths_absolute(setups->paths, saved), paths_absolute(setups->paths, report)) == 0 ||
       is_same_file(file_info(saved), file_info(report))))
    return program_fail(program, "--save and --output name the same file");
  for (size_t i = 0; settings_find(flags, OPTION_IN_PLACE) && i < inputs->count; i++) {
    const Input *input = &inputs->at[i];
    if (!input->failure && (input->memory.data || input_is_standard(input) ||
                            path_is_descriptor(input->path) || file_info(input->path).kind != FILE_REGULAR))
      return program_fail(program, "'%s' is no file that could be replaced; use --save", input->path);
  }
  return true;
}

onnxcheck_status fixing_run(onnxcheck_checker *checker, const Input *input, onnxcheck_result **result) {
  const char *destination =
      fixing_takes_standard_output(&input->setup->settings) ? "/dev/stdout" : fixing_destination(input);
  if (input->memory.data)
    return onnxcheck_fix_buffer_into(checker, input->memory.data, input->memory.length, destination, result);
  return input_is_standard(input) ? onnxcheck_fix_descriptor(checker, STANDARD_INPUT, destination, result)
                                  : onnxcheck_fix_file(checker, input->path, destination, result);
}
