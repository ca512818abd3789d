// Working with the names of files. Strings that are made here live in the arena, and are empty when memory
// runs out.
#pragma once

#include "base/map.h"
#include "port/files.h"

// Start one with paths_new().
typedef struct {
  Arena *arena;
  const char *working_folder;
  const char *repository; // found on demand
  Map resolved_folders;
} Paths;

Paths paths_new(Arena *arena);

// One spelling for a file however it was typed. A link keeps its own name if it is the file itself or lies
// below the working folder, because that is the name that the project knows.
const char *paths_absolute(Paths *paths, const char *path);
// The absolute folder that paths written in this file are relative to; for a pipe, the working folder.
const char *paths_anchor(Paths *paths, const char *path);
// From the root of the repository that holds the working folder; unchanged outside it.
const char *paths_in_repository(Paths *paths, const char *absolute);
// The same for the working folder; empty if it is the root.
const char *paths_working_folder_in_repository(Paths *paths);

// For a path that a user wrote. All else here knows only slashes.
const char *path_with_slashes(Arena *arena, const char *path);
// `name` alone if it is absolute.
const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_folder(Arena *arena, const char *path);
// What follows `folder` in `path`, or NULL if it is not below it. Both are absolute.
const char *path_below(const char *folder, const char *path);
// The way from `folder` to `path`, both absolute; `path` itself if it is on another drive.
const char *path_relative(Arena *arena, const char *folder, const char *path);
bool path_has_suffix(const char *path, const char *suffix_in_any_case);
