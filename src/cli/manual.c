// The man page, in the source form of scdoc.
#include "cli/commands.h"

#include "cli/config.h"
#include "cli/examples.h"

static const char *const statuses[] = {
    "No errors",
    "Errors were found, or warnings under --strict. For diff, callers break or a budget is exceeded",
    "The check could not be done: bad usage, an unreadable path, a failed write",
};

static void add_literally(Text *out, const char *prose) {
  for (; *prose; prose++)
    text_format(out, strchr("*_\\", *prose) ? "\\%c" : "%c", *prose);
}

static void write_commands(Text *out) {
  text_add(out, "\n# COMMANDS\n");
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    text_format(out, "\n*%s* ", commands[id].name);
    add_operand_usage(out, id);
    text_add(out, "\n\t");
    add_literally(out, commands[id].summary);
    text_add(out, ".\n");
  }
}

static void write_options(Text *out) {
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

static void write_configuration(Text *out) {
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

void manual_write(Text *out) {
  text_format(
      out,
      "onnxcheck(1) \"onnxcheck %s\"\n\n# NAME\n\nonnxcheck - check ONNX models\n\n"
      "# SYNOPSIS\n\n*onnxcheck* [_COMMAND_] [_OPTION_...] _PATH_...\n\n# DESCRIPTION\n\n%s\n\n"
      "An *error* means that onnx.checker rejects the model or that it cannot run. A *warning* breaks\n"
      "the specification in a way that runtimes tolerate, or is very likely a mistake. A *note* is\n"
      "advice. A folder stands for every \\*.onnx file below it.\n",
      onnxcheck_version(), PROGRAM_PURPOSE);
  write_commands(out);
  write_options(out);
  text_add(out, "\n# EXIT STATUS\n");
  for (size_t status = 0; status < COUNT_OF(statuses); status++)
    text_format(out, "\n*%zu*\n\t%s.\n", status, statuses[status]);
  write_configuration(out);
  text_add(out, "\n# EXAMPLES\n");
  for (const Example *example = examples; example->purpose; example++) {
    text_add(out, "\n");
    add_literally(out, example->purpose);
    text_format(out, "\n\t*onnxcheck %s*\n", example->arguments);
  }
}
