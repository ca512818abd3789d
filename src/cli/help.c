// The program's account of itself.
#include "cli/commands.h"

#include "cli/config.h"

enum { COMMAND_WIDTH = 22, OPTION_WIDTH = 28 };

static const char purpose[] = "Check ONNX models: every fault in one run, with its place and its remedy.";

static const struct {
  CommandId command;
  const char *purpose, *line;
} examples[] = {
    {COMMAND_CHECK, "Check a model, and every *.onnx below a folder", "model.onnx models/"},
    {COMMAND_CHECK, "Will it work at each batch up to 8, in this runtime?",
     "--dim batch=1..8 --target onnxruntime-1.26 model.onnx"},
    {COMMAND_CHECK, "Accept today's findings", "--write-baseline baseline.json models/"},
    {COMMAND_CHECK, "In CI, fail on any new one and keep a report",
     "--baseline baseline.json --strict --format sarif -o ci.sarif models/"},
    {COMMAND_SHAPES, "Follow the shapes for one input size",
     "shapes --input-shape image=1x3x224x224 model.onnx"},
    {COMMAND_SIZES, "See which input sizes a model accepts, and which node needs what", "sizes model.onnx"},
    {COMMAND_FIX, "Mend what is mechanical", "fix model.onnx --save fixed.onnx"},
    {COMMAND_FIX, "Give a model the batch size that it is deployed with",
     "fix --dim batch=1 --in-place model.onnx"},
    {COMMAND_DIFF, "Review a change to a model", "diff <(git show HEAD:model.onnx) model.onnx"},
    {COMMAND_INFO, "See what a model takes, yields, weighs and costs", "info model.onnx"},
    {COMMAND_TARGETS, "See which runtimes run a model, and why the others do not", "targets model.onnx"},
    {COMMAND_SCHEMA, "Look up Resize as opset 13 has it", "schema Resize --opset 13"},
    {COMMAND_RULES, "List the lints", "rules lint"},
    {COMMAND_EXPLAIN, "Understand a finding", "explain shape-mismatch"},
    {COMMAND_GENERATE, "Install completions for fish",
     "generate fish -o ~/.config/fish/completions/onnxcheck.fish"},
};

static const char *const statuses[] = {
    "No errors",
    "Errors were found, or warnings under --strict",
    "The check could not be done: bad usage, an unreadable path, a failed write",
};

static void add_heading(Stream *stream, const char *heading) {
  text_add(&stream->text, "\n");
  stream_show(stream, STYLE_BOLD, slice_of(heading));
  text_add(&stream->text, "\n");
}

// Shows and clears the term.
static void add_row(Stream *stream, Text *term, size_t width, const char *meaning) {
  stream_show_cell(stream, STYLE_PLAIN, text_slice(term), width);
  stream_wrap(stream, slice_of(meaning), width);
  text_clear(term);
}

static void show_commands(Stream *stream, Text *term) {
  add_heading(stream, "Commands");
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    text_format(term, "  %s ", commands[id].name);
    add_operand_usage(term, id);
    add_row(stream, term, COMMAND_WIDTH, commands[id].summary);
  }
}

static void show_options(Stream *stream, Text *term, CommandId command) {
  const char *section = NULL;
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    const Option *option = &options[id];
    if (command != COMMAND_COUNT && !option_applies(id, command))
      continue;
    if (option->section != section)
      add_heading(stream, section = option->section);
    text_add(term, "  ");
    if (option->letter)
      text_format(term, "-%c, ", option->letter);
    text_format(term, "--%s", option->name);
    if (option->value.placeholder)
      text_format(term, " %s", option->value.placeholder);
    add_row(stream, term, OPTION_WIDTH, option->help);
  }
}

static void show_examples(Stream *stream, CommandId command) {
  add_heading(stream, "Examples");
  for (size_t i = 0; i < COUNT_OF(examples); i++) {
    if (command != COMMAND_COUNT && command != examples[i].command)
      continue;
    stream_style(stream, STYLE_FAINT);
    text_format(&stream->text, "  # %s", examples[i].purpose);
    stream_style(stream, STYLE_PLAIN);
    text_format(&stream->text, "\n  onnxcheck %s\n", examples[i].line);
  }
}

void help_show(Stream *stream, CommandId command) {
  Text term = {.heap = stream->text.heap};
  bool is_whole = command == COMMAND_COUNT;
  text_format(&stream->text, "%s\n\n", is_whole ? purpose : commands[command].summary);
  stream_show(stream, STYLE_BOLD, slice_of("Usage:"));
  text_format(&stream->text, " onnxcheck %s [OPTION...] ", is_whole ? "[COMMAND]" : commands[command].name);
  add_operand_usage(&stream->text, is_whole ? COMMAND_CHECK : command);
  text_add(&stream->text, "\n");
  if (is_whole)
    show_commands(stream, &term);
  show_options(stream, &term, command);
  show_examples(stream, command);
  add_heading(stream, "Exit status");
  for (size_t status = 0; status < COUNT_OF(statuses); status++)
    text_format(&stream->text, "  %zu  %s\n", status, statuses[status]);
  text_free(&term);
}

static void add_literally(Text *out, const char *prose) {
  for (; *prose; prose++)
    text_format(out, strchr("*_\\", *prose) ? "\\%c" : "%c", *prose);
}

static void write_manual_commands(Text *out) {
  text_add(out, "\n# COMMANDS\n");
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    text_format(out, "\n*%s* ", commands[id].name);
    add_operand_usage(out, id);
    text_add(out, "\n\t");
    add_literally(out, commands[id].summary);
    text_add(out, ".\n");
  }
}

static void write_manual_options(Text *out) {
  text_add(out, "\n# OPTIONS\n");
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    const Option *option = &options[id];
    if (!id || option->section != options[id - 1].section)
      text_format(out, "\n## %s\n", option->section);
    text_add(out, "\n");
    if (option->letter)
      text_format(out, "*-%c*, ", option->letter);
    text_format(out, "*--%s*", option->name);
    if (option->value.placeholder)
      text_format(out, " _%s_", option->value.placeholder);
    text_add(out, "\n\t");
    add_literally(out, option->help);
    text_add(out, option->is_repeatable ? ". Repeatable.\n" : ".\n");
  }
}

static void write_manual_configuration(Text *out) {
  text_add(out,
           "\n# FILES\n\n_" CONFIG_NAME "_\n"
           "\tThe nearest one above a model holds its settings. Paths in it are relative to it, and\n"
           "\toptions on the command line win. *exclude* lists patterns to skip in folders, and\n"
           "\t*overrides* lists objects with *paths* and settings for those. Its other keys are *version*");
  for (OptionId id = 0; id < OPTION_COUNT; id++)
    if (options[id].scope != SCOPE_NONE)
      text_format(out, ",\n\t*%s*", options[id].name);
  text_add(out, ".\n\n# ENVIRONMENT\n\n*NO\\_COLOR*, *FORCE\\_COLOR*\n"
                "\tTurn colour off or on, unless *--color* decides.\n");
}

void help_write_manual(Text *out) {
  text_format(
      out,
      "onnxcheck(1) \"onnxcheck %s\"\n\n# NAME\n\nonnxcheck - check ONNX models\n\n"
      "# SYNOPSIS\n\n*onnxcheck* [_COMMAND_] [_OPTION_...] _PATH_...\n\n# DESCRIPTION\n\n%s\n\n"
      "An *error* means that onnx.checker rejects the model or that it cannot run. A *warning* breaks\n"
      "the specification in a way that runtimes tolerate, or is very likely a mistake. A *note* is\n"
      "advice. A folder stands for every \\*.onnx file below it.\n",
      onnxcheck_version(), purpose);
  write_manual_commands(out);
  write_manual_options(out);
  text_add(out, "\n# EXIT STATUS\n");
  for (size_t status = 0; status < COUNT_OF(statuses); status++)
    text_format(out, "\n*%zu*\n\t%s.\n", status, statuses[status]);
  write_manual_configuration(out);
  text_add(out, "\n# EXAMPLES\n");
  for (size_t i = 0; i < COUNT_OF(examples); i++) {
    text_add(out, "\n");
    add_literally(out, examples[i].purpose);
    text_format(out, "\n\t*onnxcheck %s*\n", examples[i].line);
  }
}
