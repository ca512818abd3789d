// --help, which must fit a screen: the commands for the program as a whole, and its options for each command.
#include "cli/commands.h"

#include "cli/examples.h"

enum { COMMAND_WIDTH = 22, OPTION_WIDTH = 28, MOST_EXAMPLES = 2 };

static void add_heading(Stream *stream, const char *heading) {
  text_add(&stream->text, "\n");
  stream_show(stream, STYLE_BOLD, slice_of(heading));
  text_add(&stream->text, "\n");
}

// Shows and frees the term.
static void add_row(Stream *stream, Text *term, size_t width, const char *meaning) {
  stream_show_cell(stream, STYLE_PLAIN, text_slice(term), width);
  stream_wrap(stream, slice_of(meaning), width);
  text_free(term);
}

static void show_usage(Stream *stream, const char *summary, const char *name, CommandId command) {
  text_format(&stream->text, "%s\n", summary);
  stream_show(stream, STYLE_BOLD, slice_of("Usage:"));
  text_format(&stream->text, " onnxcheck %s [OPTION...] ", name);
  add_operand_usage(&stream->text, command);
  text_add(&stream->text, "\n");
}

static void show_option(Stream *stream, OptionId id, CommandId command, size_t width) {
  const Option *option = &options[id];
  Text term = {.heap = stream->text.heap}, meaning = term;
  text_add(&term, "  ");
  if (option->letter)
    text_format(&term, "-%c, ", option->letter);
  text_format(&term, "--%s", option->name);
  if (option->value.placeholder)
    text_format(&term, " %s", option->value.placeholder);
  if (id == OPTION_FORMAT)
    add_format_names(&meaning, command, " or ");
  else
    text_add(&meaning, option->help);
  add_row(stream, &term, width, text_string(&meaning));
  text_free(&meaning);
}

static void show_examples(Stream *stream, CommandId command) {
  add_heading(stream, "Examples");
  size_t count = 0;
  for (const Example *example = examples; example->purpose && count < MOST_EXAMPLES; example++) {
    if (example->command != command)
      continue;
    count++;
    stream_style(stream, STYLE_FAINT);
    text_format(&stream->text, "  # %s", example->purpose);
    stream_style(stream, STYLE_PLAIN);
    text_format(&stream->text, "\n  onnxcheck %s\n", example->arguments);
  }
}

void help_show_program(Stream *stream) {
  static const OptionId common[] = {OPTION_FORMAT, OPTION_OUTPUT, OPTION_HELP, OPTION_VERSION};
  show_usage(stream, PROGRAM_PURPOSE, "[COMMAND]", COMMAND_CHECK);
  add_heading(stream, "Commands");
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    Text term = {.heap = stream->text.heap};
    text_format(&term, "  %s ", commands[id].name);
    add_operand_usage(&term, id);
    add_row(stream, &term, COMMAND_WIDTH, commands[id].summary);
  }
  add_heading(stream, "Options");
  for (size_t i = 0; i < COUNT_OF(common); i++)
    show_option(stream, common[i], COMMAND_CHECK, COMMAND_WIDTH);
  text_add(&stream->text, "\nExit status: 0 for no errors, 1 for errors, 2 if the check could not be done.\n"
                          "`onnxcheck COMMAND --help` has the options of a command, with examples.\n");
}

void help_show_command(Stream *stream, CommandId command) {
  show_usage(stream, commands[command].summary, commands[command].name, command);
  const char *section = NULL;
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (!option_applies(id, command) || id == OPTION_HELP || id == OPTION_VERSION)
      continue;
    if (options[id].section != section)
      add_heading(stream, section = options[id].section);
    show_option(stream, id, command, OPTION_WIDTH);
  }
  show_examples(stream, command);
}
