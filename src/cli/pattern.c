#include "cli/pattern.h"

#include <string.h>

#include "port/files.h"

static const char *next_name(const char *path) {
  path += strcspn(path, "/");
  return path + strspn(path, "/");
}

static bool first_name_is(const char *path, const char *name) {
  return strcspn(path, "/") == strlen(name) && strncmp(path, name, strlen(name)) == 0;
}

static bool copy_first_name(char name[static PATH_BYTES], const char *path) {
  size_t length = strcspn(path, "/");
  if (length >= PATH_BYTES)
    return false;
  memcpy(name, path, length);
  name[length] = '\0';
  return true;
}

static bool first_names_match(const char *pattern, const char *path) {
  char wanted[PATH_BYTES];
  char name[PATH_BYTES];
  return copy_first_name(wanted, pattern) && copy_first_name(name, path) && name_matches(wanted, name);
}

bool pattern_matches(const char *pattern, const char *path) {
  bool is_anchored = *next_name(pattern) || *pattern == '/' || first_name_is(pattern, ".");
  // After a mismatch, the latest `**` takes one more name. Earlier ones never need to.
  const char *retry_pattern = is_anchored ? NULL : pattern;
  const char *retry_path = path;
  while (*pattern) {
    if (*pattern == '/' || first_name_is(pattern, ".")) {
      pattern = next_name(pattern);
    } else if (first_name_is(pattern, "**")) {
      retry_pattern = pattern = next_name(pattern);
      retry_path = path;
    } else if (*path && first_names_match(pattern, path)) {
      pattern = next_name(pattern);
      path = next_name(path);
    } else if (retry_pattern && *retry_path) {
      pattern = retry_pattern;
      path = retry_path = next_name(retry_path);
    } else {
      return false;
    }
  }
  return true;
}
