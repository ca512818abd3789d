#include "cli/settings.h"

#include "cli/budgets.h"
#include "cli/paths.h"
#include "cli/sizes.h"

bool settings_push(Program *program, Settings *settings, Setting setting, Slice text) {
  setting.text = arena_string(&program->arena, text);
  return setting.text && VECTOR_PUSH(&program->arena, *settings, setting);
}

bool refuse_value(Program *program, OptionId option, const char *wanted, const char *value) {
  return program_fail(program, "--%s takes %s, not '%s'", options[option].name, wanted, value);
}

static bool parse_list(Program *program, Settings *settings, OptionId option, const char *value,
                       const char *separators, const char *wanted) {
  const char *rest = value + strspn(value, ", ");
  if (!*rest)
    return refuse_value(program, option, wanted, value);
  for (; *rest; rest += strspn(rest, ", ")) {
    Slice item = {rest, strcspn(rest, separators)};
    if (!settings_push(program, settings, (Setting){.option = option}, item))
      return false;
    rest += item.length;
  }
  return true;
}

bool parse_choice(Program *program, const char *what, const char *const *choices, const char *value,
                  int64_t *index) {
  Suggestion suggestion = suggestion_for(slice_of(value));
  for (*index = 0; choices[*index]; ++*index) {
    if (strcmp(choices[*index], value) == 0)
      return true;
    suggestion_offer(&suggestion, slice_of(choices[*index]));
  }
  program_fail(program, "unknown %s '%s'", what, value);
  if (!program_suggest(program, &suggestion, "")) {
    program_fail(program, "; choose from ");
    add_joined(&program->error, choices, ", ");
  }
  return false;
}

bool settings_parse(Program *program, Settings *settings, OptionId option, const char *value,
                    const char *folder) {
  Setting setting = {.option = option, .number = 1};
  const char *rest = value;
  switch (options[option].value.kind) {
  case ARGUMENT_RULES:
    return parse_list(program, settings, option, value, ", ",
                      "the rules or groups that `onnxcheck rules` lists");
  case ARGUMENT_TARGET:
    if (*value && file_info(path_join(&program->arena, folder, value)).kind)
      break;
    return parse_list(program, settings, option, value, ",", options[option].value.placeholder);
  case ARGUMENT_DIM:
    return parse_dims(program, settings, value);
  case ARGUMENT_SHAPE:
    return parse_shapes(program, settings, value);
  case ARGUMENT_VALUE:
    return parse_values(program, settings, value);
  case ARGUMENT_BUDGET:
    return parse_budgets(program, settings, value);
  case ARGUMENT_NUMBER:
    if (!read_number(&rest, &setting.number) || *rest)
      return refuse_value(program, option, "a whole number from 0 up", value);
    break;
  case ARGUMENT_CHOICE:
    if (!parse_choice(program, options[option].name, options[option].value.choices, value, &setting.number))
      return false;
    break;
  case ARGUMENT_FILE:
  case ARGUMENT_MODEL:
    if (!*value)
      return refuse_value(program, option, options[option].value.placeholder, value);
    break;
  case ARGUMENT_NONE:
  case ARGUMENT_TEXT:
    break;
  }
  return settings_push(program, settings, setting, slice_of(value));
}

void settings_append(Arena *arena, Settings *settings, const Settings *more) {
  for (size_t i = 0; i < more->count; i++)
    (void)VECTOR_PUSH(arena, *settings, more->at[i]);
}

const Setting *settings_find(const Settings *settings, OptionId option) {
  for (size_t i = settings->count; i-- > 0;)
    if (settings->at[i].option == option)
      return &settings->at[i];
  return NULL;
}

const char *settings_text(const Settings *settings, OptionId option) {
  const Setting *setting = settings_find(settings, option);
  return setting ? setting->text : NULL;
}

int64_t settings_number(const Settings *settings, OptionId option) {
  const Setting *setting = settings_find(settings, option);
  return setting ? setting->number : 0;
}

bool settings_give_sizes(const Settings *settings) {
  return settings_find(settings, OPTION_DIM) || settings_find(settings, OPTION_INPUT_SHAPE) ||
         settings_find(settings, OPTION_INPUT_VALUE);
}

bool settings_are_strict(const Settings *settings) {
  const Setting *strict = settings_find(settings, OPTION_STRICT);
  const Setting *undone = settings_find(settings, OPTION_NO_STRICT);
  return strict && strict->number && !(undone && undone > strict);
}

onnxcheck_status setting_apply(const Setting *setting, onnxcheck_checker *checker) {
  switch (setting->option) {
  case OPTION_NO_INFER:
    return onnxcheck_enable(checker, ONNXCHECK_INFER, !setting->number);
  case OPTION_DEEP:
    return onnxcheck_enable(checker, ONNXCHECK_DEEP, setting->number);
  case OPTION_NOTES:
    return onnxcheck_enable(checker, ONNXCHECK_NOTES, setting->number);
  case OPTION_UNSAFE:
    return onnxcheck_enable(checker, ONNXCHECK_UNSAFE, setting->number);
  case OPTION_INPUT_SHAPE:
    return onnxcheck_set_input_ranges(checker, setting->text, setting->dims, setting->count);
  case OPTION_DIM:
    return onnxcheck_set_dim_range(checker, setting->text, setting->dims->low, setting->dims->high);
  case OPTION_INPUT_VALUE:
    return onnxcheck_set_input_value(checker, setting->text, setting->values, setting->count);
  case OPTION_TARGET:
    return onnxcheck_add_target(checker, setting->text);
  case OPTION_SCHEMAS:
    return onnxcheck_add_schemas(checker, setting->text);
  case OPTION_DATA_FOLDER:
    return onnxcheck_set_data_folder(checker, setting->text);
  case OPTION_INTERFACE:
    return onnxcheck_set_interface(checker, setting->text);
  case OPTION_BUDGET:
    return onnxcheck_set_budget(checker, setting->text, setting->number);
  case OPTION_IGNORE:
    return onnxcheck_set_severity(checker, setting->text, ONNXCHECK_OFF);
  case OPTION_WARN:
    return onnxcheck_set_severity(checker, setting->text, ONNXCHECK_WARNING);
  case OPTION_ERROR:
    return onnxcheck_set_severity(checker, setting->text, ONNXCHECK_ERROR);
  default:
    return ONNXCHECK_OK;
  }
}

onnxcheck_status settings_apply(const Settings *settings, onnxcheck_checker *checker) {
  onnxcheck_status status = ONNXCHECK_OK;
  for (size_t i = 0; i < settings->count && status == ONNXCHECK_OK; i++) {
    const Setting *setting = &settings->at[i];
    if (options[setting->option].is_repeatable || setting == settings_find(settings, setting->option))
      status = setting_apply(setting, checker);
    if (setting_is_optional_size(setting))
      onnxcheck_make_size_optional(checker, setting->text);
  }
  return status;
}
