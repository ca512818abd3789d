// Options with their values, from the command line or a configuration file. Of two that conflict, the later
// one wins.
#pragma once

#include <onnxcheck.h>

#include "cli/options.h"
#include "cli/program.h"

typedef struct {
  OptionId option;
  const char *text;            // a path, a name, a rule or a symbol
  int64_t number;              // a count, the index of a choice, or whether a switch is on
  const onnxcheck_range *dims; // of a shape, or the one of a symbol
  const int64_t *values;
  size_t count;
  bool is_configured;
} Setting;

typedef VECTOR(Setting) Settings;

static inline bool setting_is_size(const Setting *setting) {
  return setting->option == OPTION_DIM || setting->option == OPTION_INPUT_SHAPE ||
         setting->option == OPTION_INPUT_VALUE;
}

// A configuration serves many models, and not all need have each size.
static inline bool setting_is_optional_size(const Setting *setting) {
  return setting->is_configured && setting_is_size(setting);
}

// Adds what `value` means for the option, which is several settings if it is a list. Its paths are in
// `folder`.
bool settings_parse(Program *program, Settings *settings, OptionId option, const char *value,
                    const char *folder);
bool settings_push(Program *program, Settings *settings, Setting setting, Slice text);
// Returns false.
bool refuse_value(Program *program, OptionId option, const char *wanted, const char *value);
// `what` names the choice in the error.
bool parse_choice(Program *program, const char *what, const char *const *choices, const char *value,
                  int64_t *index);
void settings_append(Arena *arena, Settings *settings, const Settings *more);

// NULL, or 0 for a number, if the option is not set.
const Setting *settings_find(const Settings *settings, OptionId option);
const char *settings_text(const Settings *settings, OptionId option);
int64_t settings_number(const Settings *settings, OptionId option);
bool settings_give_sizes(const Settings *settings);
bool settings_are_strict(const Settings *settings);

// These tell a checker what concerns it. After a failure, onnxcheck_error() has the cause.
onnxcheck_status setting_apply(const Setting *setting, onnxcheck_checker *checker);
onnxcheck_status settings_apply(const Settings *settings, onnxcheck_checker *checker);
