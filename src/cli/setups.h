// Which settings hold for which model: those of the nearest configuration, of its overrides, then the flags.
#pragma once

#include "cli/arguments.h"
#include "cli/baseline.h"
#include "cli/config.h"

// Models with the same settings share one.
typedef struct {
  Settings settings;
  Baseline *baseline; // or NULL
  bool has_optional_sizes;
} Setup;

typedef struct {
  Program *program;
  Paths *paths;
  const Arguments *arguments;
  Config none;
  const Config *fixed; // by --config or --no-config
  Map config_by_folder;
  Map setup_by_sources;
  Map baseline_by_path;
} Setups;

bool setups_open(Setups *setups, Program *program, Paths *paths, const Arguments *arguments);

// These take absolute paths, and fail on a bad configuration or baseline.
bool setups_exclude(Setups *setups, const char *path, bool *is_excluded);
const Setup *setups_get(Setups *setups, const char *model);
