#include "cli/commands.h"
#include "cli/destination.h"
#include "cli/overwrite.h"

static bool generate(Program *program, const char *what, Text *out) {
  int64_t choice;
  if (!parse_choice(program, "kind of file", commands[COMMAND_GENERATE].operand.choices, what, &choice))
    return false;
  if (choice == GENERATE_SCDOC)
    manual_write(out);
  else
    completions_write(out, (Generated)choice);
  return true;
}

static ColorChoice color_of(const Arguments *arguments) {
  return (ColorChoice)settings_number(&arguments->flags, OPTION_COLOR);
}

static Status show_help_or_version(Program *program, const Arguments *arguments) {
  Destination destination;
  (void)destination_open(&destination, program, NULL, color_of(arguments));
  if (!settings_find(&arguments->flags, OPTION_HELP))
    text_format(&destination.stream.text, "onnxcheck %s\n", onnxcheck_version());
  else if (arguments->is_command_named)
    help_show_command(&destination.stream, arguments->command);
  else
    help_show_program(&destination.stream);
  bool is_done = destination_commit(&destination);
  destination_close(&destination);
  return is_done ? STATUS_PASSED : STATUS_TROUBLE;
}

static Status run_without_models(Program *program, const Arguments *arguments) {
  Destination destination = {0};
  bool is_done = overwrite_check(program, &arguments->flags) &&
                 destination_open(&destination, program, settings_text(&arguments->flags, OPTION_OUTPUT),
                                  color_of(arguments)) &&
                 (arguments->command == COMMAND_GENERATE
                      ? generate(program, arguments->operands.at[0], &destination.stream.text)
                      : describe(program, arguments, &destination.stream)) &&
                 destination_commit(&destination);
  destination_close(&destination);
  return is_done ? STATUS_PASSED : STATUS_TROUBLE;
}

Status run_command(Program *program, const Arguments *arguments) {
  if (arguments_ask_help_or_version(arguments))
    return show_help_or_version(program, arguments);
  switch (arguments->command) {
  case COMMAND_CHECK:
  case COMMAND_SHAPES:
  case COMMAND_SIZES:
  case COMMAND_FIX:
  case COMMAND_INFO:
    return run_on_models(program, arguments);
  case COMMAND_DIFF:
    return run_diff(program, arguments);
  case COMMAND_TARGETS:
    return arguments->operands.count ? run_on_models(program, arguments)
                                     : run_without_models(program, arguments);
  default:
    return run_without_models(program, arguments);
  }
}

Status run_command_line(int count, char **words) {
  Program program;
  Arguments arguments = {0};
  program.heap.exhausted = !program_open(&program) || !words;
  Status status = !program.heap.exhausted && arguments_parse(&program, &arguments, count, words)
                      ? run_command(&program, &arguments)
                      : STATUS_TROUBLE;
  status = program_conclude(&program, status);
  program_close(&program);
  return status;
}
