// One configuration file.
#pragma once

#include "cli/paths.h"
#include "cli/settings.h"

#define CONFIG_NAME ".onnxcheck.json"

typedef VECTOR(const char *) Patterns;

typedef struct {
  Patterns paths;
  Settings settings;
} Override;

typedef struct {
  const char *folder; // absolute
  Settings settings;  // their paths can be opened from the working folder
  Patterns excluded;
  VECTOR(Override) overrides;
} Config;

// Start with a zeroed configuration.
bool config_read(Program *program, Paths *paths, const char *path, Config *config);

bool config_matches(const Config *config, Arena *arena, const Patterns *patterns, const char *absolute);
