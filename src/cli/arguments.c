#include "cli/arguments.h"

#include <getopt.h>

#include "cli/sizes.h"
#include "port/files.h"

// What getopt_long returns.
enum { GOT_OPERAND = 1, GOT_FIRST_LONG_OPTION = 256 };

typedef struct {
  struct option long_options[OPTION_COUNT + 1];
  char letters[2 * OPTION_COUNT + 3];
} Grammar;

static void make_grammar(Grammar *grammar) {
  // The dash yields operands in order, and the colon tells a missing value from an unknown option.
  *grammar = (Grammar){.letters = "-:"};
  char *letters = grammar->letters + strlen(grammar->letters);
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    bool has_value = options[id].value.kind != ARGUMENT_NONE;
    grammar->long_options[id] = (struct option){options[id].name, has_value ? required_argument : no_argument,
                                                NULL, GOT_FIRST_LONG_OPTION + (int)id};
    if (options[id].letter)
      *letters++ = options[id].letter;
    if (options[id].letter && has_value)
      *letters++ = ':';
  }
}

static OptionId option_of(int code) {
  OptionId id = 0;
  while (id < OPTION_COUNT && code != GOT_FIRST_LONG_OPTION + (int)id &&
         !(code && code == options[id].letter))
    id++;
  return id;
}

static Slice option_name_in(const char *word) {
  const char *name = word + (word[1] == '-' ? 2 : 1);
  return (Slice){name, strcspn(name, "=")};
}

static bool is_option_name(Slice name) {
  return option_named(name) < OPTION_COUNT;
}

static bool refuse_unknown_option(Program *program, CommandId command, const char *word) {
  Slice name = option_name_in(word);
  Suggestion suggestion = suggestion_for(name);
  for (OptionId id = 0; id < OPTION_COUNT; id++)
    suggestion_offer(&suggestion, slice_of(options[id].name));
  for (OptionId id = 0; id < OPTION_COUNT && name.length > 1; id++) {
    bool is_abbreviation = strncmp(options[id].name, name.data, name.length) == 0;
    if (slice_is(name, options[id].name) || (is_abbreviation && !suggestion.best.data))
      suggestion.best = slice_of(options[id].name);
  }
  program_fail(program, "unknown option '%.*s'", (int)strcspn(word, "="), word);
  if (!program_suggest(program, &suggestion, "--"))
    program_fail(program, "; `onnxcheck %s --help` lists the options", commands[command].name);
  return false;
}

// A word that could be a mistyped command counts as one, unless there is such a file.
static bool check_first_path(Program *program, const char *word) {
  if (strpbrk(word, "./") || strcmp(word, "-") == 0 || file_info_unfollowed(word).kind)
    return true;
  Suggestion suggestion = suggestion_for(slice_of(word));
  for (CommandId id = 0; id < COMMAND_COUNT; id++)
    suggestion_offer(&suggestion, slice_of(commands[id].name));
  bool is_option = !suggestion.best.data && is_option_name(slice_of(word));
  if (is_option)
    suggestion.best = slice_of(word);
  if (!suggestion.best.data)
    return true;
  program_fail(program, "unknown command '%s'", word);
  program_suggest(program, &suggestion, is_option ? "--" : "");
  return false;
}

static bool add_operand(Program *program, Arguments *arguments, const char *word) {
  if (!arguments->is_command_named && !arguments->operands.count) {
    CommandId command = command_named(word);
    if (command < COMMAND_COUNT) {
      arguments->command = command;
      arguments->is_command_named = true;
      return true;
    }
    if (!check_first_path(program, word))
      return false;
  }
  return VECTOR_PUSH(&program->arena, arguments->operands, word);
}

static bool add_option(Program *program, Arguments *arguments, OptionId id, const char *value) {
  if (!value && options[id].value.kind != ARGUMENT_NONE)
    return program_fail(program, "--%s needs a value: %s", options[id].name, options[id].value.placeholder);
  if (value && options[id].value.kind == ARGUMENT_NONE)
    return program_fail(program, "--%s takes no value", options[id].name);
  return settings_parse(program, &arguments->flags, id, value ? value : "", "");
}

bool arguments_add_option(Program *program, Arguments *arguments, const char *name, const char *value) {
  OptionId id = option_named(slice_of(name));
  if (id < OPTION_COUNT)
    return add_option(program, arguments, id, value);
  const char *word = arena_format(&program->arena, "--%s", name);
  return word && refuse_unknown_option(program, arguments->command, word);
}

static bool add_word(Program *program, Arguments *arguments, const char *word, int code) {
  if (code == GOT_OPERAND)
    return add_operand(program, arguments, optarg);
  // getopt_long takes abbreviations, which a new option could make ambiguous.
  if (word[1] == '-' && !is_option_name(option_name_in(word)))
    return refuse_unknown_option(program, arguments->command, word);
  OptionId id = option_of(code == ':' || code == '?' ? optopt : code);
  if (id == OPTION_COUNT)
    return refuse_unknown_option(program, arguments->command, word);
  // For a value that is not wanted, glibc gives '?', but MinGW and macOS give ':'.
  bool is_refused = code == ':' || code == '?', takes_value = options[id].value.kind != ARGUMENT_NONE;
  return add_option(program, arguments, id, is_refused == takes_value ? NULL : is_refused ? word : optarg);
}

static bool check_format(Program *program, const Arguments *arguments) {
  FormatId format = (FormatId)settings_number(&arguments->flags, OPTION_FORMAT);
  if (!format_applies(format, arguments->command)) {
    program_fail(program, "'%s' has the formats ", commands[arguments->command].name);
    add_format_names(&program->error, arguments->command, " and ");
    return program_fail(program, ", not %s", settings_text(&arguments->flags, OPTION_FORMAT));
  }
  if (format == FORMAT_MARKDOWN && arguments->command == COMMAND_TARGETS && !arguments->operands.count)
    return program_fail(program, "without a model, 'targets' has the formats text and json, not markdown");
  return true;
}

static bool check_flags(Program *program, const Arguments *arguments) {
  const char *command = commands[arguments->command].name;
  for (size_t i = 0; i < arguments->flags.count; i++)
    if (!option_applies(arguments->flags.at[i].option, arguments->command))
      return program_fail(program, "'%s' has no option --%s; `onnxcheck %s --help` lists its options",
                          command, options[arguments->flags.at[i].option].name, command);
  if (!check_format(program, arguments))
    return false;
  if (settings_find(&arguments->flags, OPTION_CONFIG) && settings_find(&arguments->flags, OPTION_NO_CONFIG))
    return program_fail(program, "--config and --no-config contradict each other; leave one out");
  if (settings_find(&arguments->flags, OPTION_SAVE) && settings_find(&arguments->flags, OPTION_IN_PLACE))
    return program_fail(program, "--save and --in-place contradict each other; leave one out");
  if (settings_find(&arguments->flags, OPTION_NO_INFER) &&
      (settings_give_sizes(&arguments->flags) || arguments->command == COMMAND_SIZES))
    return program_fail(program, "sizes are checked by inference, which --no-infer turns off; leave one out");
  mention_overridden_sizes(program, &arguments->flags);
  return true;
}

static bool check_operands(Program *program, const Arguments *arguments) {
  const Command *command = &commands[arguments->command];
  size_t wanted = arguments->command == COMMAND_DIFF ? 2 : 1;
  if (command->needs_operand && arguments->operands.count < wanted)
    program_fail(program, "%s is missing", wanted == 2 ? "a model" : command->operand.placeholder);
  else if (!command->takes_many && arguments->operands.count > wanted)
    program_fail(program, "'%s' is one argument too many", arguments->operands.at[wanted]);
  else
    return true;
  program_fail(program, "; usage: onnxcheck %s [OPTION...] ", command->name);
  add_operand_usage(&program->error, arguments->command);
  return program_fail(program, " (--help says more)");
}

bool arguments_check(Program *program, const Arguments *arguments) {
  return check_flags(program, arguments) && check_operands(program, arguments);
}

bool arguments_parse(Program *program, Arguments *arguments, int count, char **words) {
  Grammar grammar;
  make_grammar(&grammar);
  while (optind < count) {
    const char *word = words[optind];
    int code = getopt_long(count, words, grammar.letters, grammar.long_options, NULL);
    if (code == -1)
      break;
    if (!add_word(program, arguments, word, code))
      return false;
  }
  for (int after_dashes = optind; after_dashes < count; after_dashes++)
    if (!VECTOR_PUSH(&program->arena, arguments->operands, words[after_dashes]))
      return false;
  if (arguments_ask_help_or_version(arguments))
    return true;
  return arguments_check(program, arguments);
}
