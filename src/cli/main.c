#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/completions.h"
#include "cli/describe.h"
#include "cli/help.h"
#include "cli/outputs.h"
#include "cli/run.h"

static bool generate(Program *program, const char *what, Text *out) {
  int64_t choice;
  if (!parse_choice(program, "kind of file", commands[COMMAND_GENERATE].operand.choices, what, &choice))
    return false;
  if (choice == GENERATE_SCDOC)
    help_write_manual(out);
  else
    completions_write(out, (Generated)choice);
  return true;
}

static ColorChoice color_of(const Arguments *arguments) {
  return (ColorChoice)settings_number(&arguments->flags, OPTION_COLOR);
}

static Status introduce(Program *program, const Arguments *arguments) {
  Destination destination;
  (void)destination_open(&destination, program, NULL, color_of(arguments));
  if (settings_find(&arguments->flags, OPTION_HELP))
    help_show(&destination.stream, arguments->is_command_named ? arguments->command : COMMAND_COUNT);
  else
    text_format(&destination.stream.text, "onnxcheck %s\n", onnxcheck_version());
  bool is_done = destination_commit(&destination);
  destination_close(&destination);
  return is_done ? STATUS_PASSED : STATUS_TROUBLE;
}

static Status run_without_models(Program *program, const Arguments *arguments) {
  Destination destination = {0};
  bool is_done = check_writable(program, &arguments->flags, OPTION_OUTPUT) &&
                 destination_open(&destination, program, settings_text(&arguments->flags, OPTION_OUTPUT),
                                  color_of(arguments)) &&
                 (arguments->command == COMMAND_GENERATE
                      ? generate(program, arguments->operands.at[0], &destination.stream.text)
                      : describe(program, arguments, &destination.stream)) &&
                 destination_commit(&destination);
  destination_close(&destination);
  return is_done ? STATUS_PASSED : STATUS_TROUBLE;
}

static Status run_command(Program *program, Arguments *arguments) {
  if (settings_find(&arguments->flags, OPTION_HELP) || settings_find(&arguments->flags, OPTION_VERSION))
    return introduce(program, arguments);
  switch (arguments->command) {
  case COMMAND_CHECK:
  case COMMAND_SHAPES:
  case COMMAND_INFO:
    return run_on_models(program, arguments);
  case COMMAND_TARGETS:
    return arguments->operands.count ? run_on_models(program, arguments)
                                     : run_without_models(program, arguments);
  default:
    return run_without_models(program, arguments);
  }
}

// When an allocation fails, jansson's parser drops text or overruns its buffer, so it must never see that.
static void *allocate_or_exit(size_t size) {
  void *memory = malloc(size);
  if (memory)
    return memory;
  complain("out of memory");
  _Exit(STATUS_TROUBLE);
}

// glibc would hand each small model's memory back to the kernel, and fault it in again for the next.
static void keep_freed_memory(void) {
#ifdef __GLIBC__
  (void)mallopt(M_TRIM_THRESHOLD, 2 << 20);
  (void)mallopt(M_MMAP_THRESHOLD, 512 << 10);
#endif
}

int main(int count, char **words) {
  // A closed pipe or a file past its size limit is a failed write like any other.
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  json_set_alloc_funcs(allocate_or_exit, free);
  keep_freed_memory();

  Program program = {.arena = {.heap = &program.heap}, .error = {.heap = &program.heap}};
  Arguments arguments = {0};
  Status status = arguments_parse(&program, &arguments, count, words) ? run_command(&program, &arguments)
                                                                      : STATUS_TROUBLE;
  if (program.heap.exhausted || program.error.bytes.count) {
    complain(program.heap.exhausted ? "out of memory" : text_string(&program.error));
    status = STATUS_TROUBLE;
  }
  arguments_free(&arguments);
  text_free(&program.error);
  arena_free(&program.arena);
  return (int)status;
}
