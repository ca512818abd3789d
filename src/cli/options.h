// The commands and options. Parsing, --help, the configuration's keys, the man page and the completions all
// come from these tables.
#pragma once

#include "base/text.h"

typedef enum {
  ARGUMENT_NONE,
  ARGUMENT_NUMBER,
  ARGUMENT_CHOICE,
  ARGUMENT_FILE,
  ARGUMENT_MODEL,
  ARGUMENT_RULES,
  ARGUMENT_TARGET,
  ARGUMENT_DIM,
  ARGUMENT_SHAPE,
  ARGUMENT_VALUE,
  ARGUMENT_BUDGET,
  ARGUMENT_TEXT
} ArgumentKind;

// An option's value, or a command's operands.
typedef struct {
  ArgumentKind kind;
  const char *placeholder;
  const char *const *choices; // ends in NULL
} ArgumentForm;

typedef enum {
  COMMAND_CHECK,
  COMMAND_SHAPES,
  COMMAND_SIZES,
  COMMAND_FIX,
  COMMAND_DIFF,
  COMMAND_INFO,
  COMMAND_TARGETS,
  COMMAND_SCHEMA,
  COMMAND_RULES,
  COMMAND_EXPLAIN,
  COMMAND_GENERATE,
  COMMAND_COUNT
} CommandId;

typedef struct {
  const char *name;
  ArgumentForm operand;
  bool needs_operand, takes_many;
  const char *summary;
} Command;

typedef enum {
  OPTION_SAVE,
  OPTION_IN_PLACE,
  OPTION_UNSAFE,
  OPTION_OPSET,
  OPTION_DOMAIN,
  OPTION_NO_INFER,
  OPTION_DEEP,
  OPTION_INPUT_SHAPE,
  OPTION_DIM,
  OPTION_INPUT_VALUE,
  OPTION_TARGET,
  OPTION_SCHEMAS,
  OPTION_DATA_FOLDER,
  OPTION_INTERFACE,
  OPTION_BUDGET,
  OPTION_IGNORE,
  OPTION_WARN,
  OPTION_ERROR,
  OPTION_NOTES,
  OPTION_STRICT,
  OPTION_NO_STRICT,
  OPTION_BASELINE,
  OPTION_WRITE_BASELINE,
  OPTION_FORMAT,
  OPTION_OUTPUT,
  OPTION_MAX_DIAGNOSTICS,
  OPTION_COLOR,
  OPTION_QUIET,
  OPTION_CONFIG,
  OPTION_NO_CONFIG,
  OPTION_JOBS,
  OPTION_HELP,
  OPTION_VERSION,
  OPTION_COUNT
} OptionId;

// What a configuration file can set an option for.
typedef enum { SCOPE_NONE, SCOPE_RUN, SCOPE_MODEL } OptionScope;

typedef struct {
  const char *name;
  ArgumentForm value;
  const char *section;
  const char *help;
  unsigned commands; // a bit for each CommandId
  OptionScope scope;
  char letter; // or 0
  bool is_repeatable;
} Option;

typedef enum {
  FORMAT_TEXT,
  FORMAT_JSON,
  FORMAT_SARIF,
  FORMAT_GITHUB,
  FORMAT_GITLAB,
  FORMAT_JUNIT,
  FORMAT_MARKDOWN,
  FORMAT_COUNT
} FormatId;
typedef enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;
typedef enum { GENERATE_BASH, GENERATE_ZSH, GENERATE_FISH, GENERATE_SCDOC } Generated;

extern const Command commands[COMMAND_COUNT];
extern const Option options[OPTION_COUNT];

static inline bool value_takes_files(const ArgumentForm *value) {
  return value->kind == ARGUMENT_FILE || value->kind == ARGUMENT_MODEL || value->kind == ARGUMENT_TARGET;
}

static inline bool option_applies(OptionId option, CommandId command) {
  return options[option].commands >> command & 1;
}

// COMMAND_COUNT or OPTION_COUNT if there is none of that name.
CommandId command_named(const char *name);
OptionId option_named(Slice name);

bool format_applies(FormatId format, CommandId command);
// text, json and markdown
void add_format_names(Text *out, CommandId command, const char *last_separator);

// PATH..., [OP]
void add_operand_usage(Text *out, CommandId command);
void add_joined(Text *out, const char *const *words, const char *separator);
