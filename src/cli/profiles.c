#include "cli/profiles.h"

#include <stdlib.h>

static const Config *load_config(Profiles *profiles, const char *path) {
  Program *program = profiles->program;
  Config *config = ARENA_NEW(&program->arena, Config, 1);
  return config && VECTOR_PUSH(&program->heap, profiles->configs, config) &&
                 config_read(program, profiles->paths, path, config)
             ? config
             : NULL;
}

bool profiles_open(Profiles *profiles, Program *program, Paths *paths, const Arguments *arguments) {
  *profiles = (Profiles){.program = program,
                         .paths = paths,
                         .arguments = arguments,
                         .config_by_folder = map_new(&program->arena),
                         .profile_by_sources = map_new(&program->arena),
                         .baseline_by_path = map_new(&program->arena)};
  if (settings_find(&arguments->flags, OPTION_NO_CONFIG))
    profiles->fixed = &profiles->none;
  const char *path = settings_text(&arguments->flags, OPTION_CONFIG);
  if (path)
    profiles->fixed = load_config(profiles, path);
  return !path || profiles->fixed;
}

void profiles_free(Profiles *profiles) {
  for (size_t i = 0; i < profiles->configs.count; i++)
    config_free(profiles->configs.at[i]);
  free(profiles->configs.at);
  for (size_t i = 0; i < profiles->profile_by_sources.values.count; i++) {
    Profile *profile = profiles->profile_by_sources.values.at[i];
    free(profile ? profile->settings.at : NULL);
  }
  for (size_t i = 0; i < profiles->baseline_by_path.values.count; i++)
    baseline_free(profiles->baseline_by_path.values.at[i]);
  map_free(&profiles->config_by_folder);
  map_free(&profiles->profile_by_sources);
  map_free(&profiles->baseline_by_path);
}

static const Config *config_above(Profiles *profiles, const char *path) {
  const char *slash = strrchr(path, '/');
  if (profiles->fixed || !slash || !path[1])
    return profiles->fixed ? profiles->fixed : &profiles->none;
  size_t folder_length = (size_t)(slash - path);
  const Config *config = map_get(&profiles->config_by_folder, path, folder_length);
  if (config)
    return config;

  Arena *arena = &profiles->program->arena;
  const char *folder = path_folder(arena, path);
  const char *candidate = path_join(arena, folder, CONFIG_NAME);
  const char *below = path_below(profiles->paths->working_folder, candidate);
  struct stat status;
  config = lstat(candidate, &status) == 0 ? load_config(profiles, below ? below : candidate)
                                          : config_above(profiles, folder);
  void **slot = map_slot(&profiles->config_by_folder, path, folder_length);
  if (slot)
    *slot = (void *)config;
  return config;
}

bool profiles_exclude(Profiles *profiles, const char *path, bool *is_excluded) {
  const Config *config = config_above(profiles, path);
  *is_excluded = config && config_matches(config, &profiles->program->arena, &config->excluded, path);
  return config != NULL;
}

static bool takes_configured(const Arguments *arguments, OptionId option) {
  const Settings *flags = &arguments->flags;
  switch (option) {
  case OPTION_FORMAT:
  case OPTION_OUTPUT:
    return arguments->command == COMMAND_CHECK;
  case OPTION_NO_INFER: // would leave nothing of what was asked for
    return arguments->command != COMMAND_SHAPES && !settings_find(flags, OPTION_DIM) &&
           !settings_find(flags, OPTION_INPUT_SHAPE);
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

static void add_configured(const Profiles *profiles, Settings *settings, const Settings *configured) {
  for (size_t i = 0; i < configured->count; i++) {
    OptionId option = configured->at[i].option;
    if (option_applies(option, profiles->arguments->command) && takes_configured(profiles->arguments, option))
      (void)VECTOR_PUSH(&profiles->program->heap, *settings, configured->at[i]);
  }
}

static bool load_baseline(Profiles *profiles, Profile *profile) {
  const char *path = settings_text(&profile->settings, OPTION_BASELINE);
  if (!path || settings_find(&profile->settings, OPTION_WRITE_BASELINE))
    return true;
  void **slot = map_slot(&profiles->baseline_by_path, path, strlen(path));
  if (!slot)
    return false;
  bool is_new = !*slot;
  if (is_new)
    *slot = baseline_new(profiles->program, paths_anchor(profiles->paths, path));
  profile->baseline = *slot;
  return profile->baseline && (!is_new || baseline_read(profile->baseline, path));
}

// `sources` are the settings that come before the flags.
static const Profile *combine(Profiles *profiles, const Settings *const *sources, size_t count) {
  Program *program = profiles->program;
  void **slot = map_slot(&profiles->profile_by_sources, sources, count * sizeof(const Settings *));
  if (!slot || *slot)
    return slot ? *slot : NULL;
  Profile *profile = *slot = ARENA_NEW(&program->arena, Profile, 1);
  if (!profile)
    return NULL;
  for (size_t i = 0; i < count; i++)
    add_configured(profiles, &profile->settings, sources[i]);
  settings_append(&program->heap, &profile->settings, &profiles->arguments->flags);
  return !program->heap.exhausted && load_baseline(profiles, profile) ? profile : NULL;
}

const Profile *profiles_get(Profiles *profiles, const char *model) {
  const Config *config = config_above(profiles, model);
  if (!config)
    return NULL;
  Program *program = profiles->program;
  VECTOR(const Settings *) sources = {0};
  (void)VECTOR_PUSH(&program->heap, sources, &config->settings);
  for (size_t i = 0; i < config->overrides.count; i++)
    if (config_matches(config, &program->arena, &config->overrides.at[i].paths, model))
      (void)VECTOR_PUSH(&program->heap, sources, &config->overrides.at[i].settings);
  const Profile *profile = program->heap.exhausted ? NULL : combine(profiles, sources.at, sources.count);
  free(sources.at);
  return profile;
}
