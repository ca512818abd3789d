// Which settings hold for which model: those of the nearest configuration, of its overrides, then the flags.
#pragma once

#include "cli/arguments.h"
#include "cli/baseline.h"
#include "cli/config.h"

// Models with the same settings share one.
typedef struct {
  Settings settings;
  Baseline *baseline; // or NULL
} Profile;

typedef struct {
  Program *program;
  Paths *paths;
  const Arguments *arguments;
  Config none;
  const Config *fixed; // by --config or --no-config
  VECTOR(Config *) configs;
  Map config_by_folder;
  Map profile_by_sources;
  Map baseline_by_path;
} Profiles;

// Free them either way.
bool profiles_open(Profiles *profiles, Program *program, Paths *paths, const Arguments *arguments);
void profiles_free(Profiles *profiles);

// These take absolute paths, and fail on a bad configuration or baseline.
bool profiles_exclude(Profiles *profiles, const char *path, bool *is_excluded);
const Profile *profiles_get(Profiles *profiles, const char *model);
