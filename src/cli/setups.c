#include "cli/setups.h"

static const Config *load_config(Setups *setups, const char *path) {
  Program *program = setups->program;
  Config *config = ARENA_NEW(&program->arena, Config, 1);
  return config && config_read(program, setups->paths, path, config) ? config : NULL;
}

bool setups_open(Setups *setups, Program *program, Paths *paths, const Arguments *arguments) {
  *setups = (Setups){.program = program,
                     .paths = paths,
                     .arguments = arguments,
                     .config_by_folder = map_new(&program->arena),
                     .setup_by_sources = map_new(&program->arena),
                     .baseline_by_path = map_new(&program->arena)};
  if (settings_find(&arguments->flags, OPTION_NO_CONFIG))
    setups->fixed = &setups->none;
  const char *path = settings_text(&arguments->flags, OPTION_CONFIG);
  if (path)
    setups->fixed = load_config(setups, path);
  return !path || setups->fixed;
}

static const Config *config_above(Setups *setups, const char *path) {
  const char *slash = strrchr(path, '/');
  if (setups->fixed || !slash || !path[1])
    return setups->fixed ? setups->fixed : &setups->none;
  size_t folder_length = (size_t)(slash - path);
  const Config *config = map_get(&setups->config_by_folder, path, folder_length);
  if (config)
    return config;

  Arena *arena = &setups->program->arena;
  const char *folder = path_folder(arena, path);
  const char *candidate = path_join(arena, folder, CONFIG_NAME);
  const char *below = path_below(setups->paths->working_folder, candidate);
  config = file_info_unfollowed(candidate).kind ? load_config(setups, below ? below : candidate)
                                                : config_above(setups, folder);
  void **slot = map_slot(&setups->config_by_folder, path, folder_length);
  if (slot)
    *slot = (void *)config;
  return config;
}

bool setups_exclude(Setups *setups, const char *path, bool *is_excluded) {
  const Config *config = config_above(setups, path);
  *is_excluded = config && config_matches(config, &setups->program->arena, &config->excluded, path);
  return config != NULL;
}

static bool takes_configured(const Setups *setups, OptionId option) {
  const Arguments *arguments = setups->arguments;
  const Settings *flags = &arguments->flags;
  // A size that is configured for checking is not one to write into the model.
  if (arguments->command == COMMAND_FIX && (option == OPTION_DIM || option == OPTION_INPUT_SHAPE))
    return false;
  switch (option) {
  case OPTION_FORMAT:
  case OPTION_OUTPUT:
    return arguments->command == COMMAND_CHECK && !setups->program->host;
  case OPTION_NO_INFER: // would leave nothing of what was asked for
    return arguments->command != COMMAND_SHAPES && arguments->command != COMMAND_SIZES &&
           !settings_give_sizes(flags);
  case OPTION_TARGET: // --target replaces them, as does the table of all
    return arguments->command != COMMAND_TARGETS && !settings_find(flags, OPTION_TARGET);
  case OPTION_DIM: // the two ways to give a size could contradict each other, and flags win
    return !settings_find(flags, OPTION_INPUT_SHAPE);
  case OPTION_INPUT_SHAPE:
    return !settings_find(flags, OPTION_DIM);
  default:
    return true;
  }
}

static void add_configured(const Setups *setups, Settings *settings, const Settings *configured) {
  for (size_t i = 0; i < configured->count; i++) {
    OptionId option = configured->at[i].option;
    if (option_applies(option, setups->arguments->command) && takes_configured(setups, option))
      (void)VECTOR_PUSH(&setups->program->arena, *settings, configured->at[i]);
  }
}

static bool load_baseline(Setups *setups, Setup *setup) {
  const char *path = settings_text(&setup->settings, OPTION_BASELINE);
  if (!path || settings_find(&setup->settings, OPTION_WRITE_BASELINE))
    return true;
  void **slot = map_slot(&setups->baseline_by_path, path, strlen(path));
  if (!slot)
    return false;
  bool is_new = !*slot;
  if (is_new)
    *slot = baseline_new(setups->program, paths_anchor(setups->paths, path));
  setup->baseline = *slot;
  return setup->baseline && (!is_new || baseline_read(setup->baseline, path));
}

// `sources` are the settings that come before the flags.
static const Setup *combine(Setups *setups, const Settings *const *sources, size_t count) {
  Program *program = setups->program;
  void **slot = map_slot(&setups->setup_by_sources, sources, count * sizeof(const Settings *));
  if (!slot || *slot)
    return slot ? *slot : NULL;
  Setup *setup = *slot = ARENA_NEW(&program->arena, Setup, 1);
  if (!setup)
    return NULL;
  for (size_t i = 0; i < count; i++)
    add_configured(setups, &setup->settings, sources[i]);
  settings_append(&program->arena, &setup->settings, &setups->arguments->flags);
  bool infers = !settings_number(&setup->settings, OPTION_NO_INFER);
  for (size_t i = 0; infers && i < setup->settings.count; i++)
    setup->has_optional_sizes |= setting_is_optional_size(&setup->settings.at[i]);
  return !program->heap.exhausted && load_baseline(setups, setup) ? setup : NULL;
}

const Setup *setups_get(Setups *setups, const char *model) {
  const Config *config = config_above(setups, model);
  if (!config)
    return NULL;
  Program *program = setups->program;
  VECTOR(const Settings *) sources = {0};
  (void)VECTOR_PUSH(&program->arena, sources, &config->settings);
  for (size_t i = 0; i < config->overrides.count; i++)
    if (config_matches(config, &program->arena, &config->overrides.at[i].paths, model))
      (void)VECTOR_PUSH(&program->arena, sources, &config->overrides.at[i].settings);
  return program->heap.exhausted ? NULL : combine(setups, sources.at, sources.count);
}
