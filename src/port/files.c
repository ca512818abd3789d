// What is the same for the files of every system.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "port/system.h"

ptrdiff_t file_read(int descriptor, void *bytes, size_t size) {
  return file_read_at(descriptor, bytes, size, -1);
}

bool path_is_root(const char *path) {
  return !*path || !path[1] || !path[path_root_length(path)];
}

void path_use_slashes(char *path) {
  while ((path = strpbrk(path, PATH_SEPARATORS)))
    *path++ = '/';
}

size_t path_folder_length(const char *path) {
  size_t length = path_root_length(path);
  for (const char *separator; (separator = strpbrk(path + length, PATH_SEPARATORS));)
    length = (size_t)(separator - path) + 1;
  return length;
}

int folders_make(const char *file) {
  char path[PATH_BYTES];
  if (snprintf(path, sizeof path, "%s", file) >= PATH_BYTES)
    return ENAMETOOLONG;
  path_use_slashes(path);
  for (char *slash = path + path_root_length(path); (slash = strchr(slash, '/')); *slash++ = '/') {
    *slash = '\0';
    int error = file_info(path).kind ? 0 : folder_make(path);
    if (error && error != EEXIST)
      return error;
  }
  return 0;
}
