#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "port/windows/win32.h"

enum { FIRST_CAPACITY = 64, LOCK_PAUSE_MILLISECONDS = 10, MOST_LOCK_DENIALS = 50 };

typedef struct {
  char **at;
  size_t count, capacity;
} FolderNames;

static bool widen_below(const char *folder, const char *name, WidePath *wide) {
  char path[PATH_BYTES];
  errno = ENAMETOOLONG;
  return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_BYTES && path_widen(path, wide);
}

static bool add_name(FolderNames *names, const wchar_t *name) {
  if (wcscmp(name, L".") == 0 || wcscmp(name, L"..") == 0)
    return true;
  if (names->count == names->capacity) {
    size_t capacity = names->capacity ? names->capacity * 2 : FIRST_CAPACITY;
    char **grown = capacity < SIZE_MAX / sizeof *grown ? realloc(names->at, capacity * sizeof *grown) : NULL;
    if (!grown)
      return false;
    names->at = grown;
    names->capacity = capacity;
  }
  char *narrow = string_narrow(name);
  if (narrow)
    names->at[names->count++] = narrow;
  return narrow != NULL;
}

// Returns 0 or an errno.
static int list_names(const char *folder, FolderNames *names) {
  WidePath pattern;
  if (!widen_below(folder, "*", &pattern))
    return errno;
  WIN32_FIND_DATAW entry;
  HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch, NULL, 0);
  // The root of an empty drive does not even have `.`.
  if (search == INVALID_HANDLE_VALUE)
    return GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : errno_from_windows();
  bool is_added = add_name(names, entry.cFileName);
  while (is_added && FindNextFileW(search, &entry))
    is_added = add_name(names, entry.cFileName);
  int error = !is_added ? ENOMEM : GetLastError() == ERROR_NO_MORE_FILES ? 0 : errno_from_windows();
  FindClose(search);
  return error;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

int folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context) {
  FolderNames names = {0};
  int error = list_names(folder, &names);
  if (names.count)
    qsort(names.at, names.count, sizeof *names.at, compare_names);
  bool goes_on = !error;
  for (size_t i = 0; i < names.count; i++) {
    goes_on = goes_on && visit(context, names.at[i]);
    free(names.at[i]);
  }
  free(names.at);
  return error;
}

int folder_make(const char *folder) {
  WidePath wide;
  if (!path_widen(folder, &wide))
    return errno;
  return CreateDirectoryW(wide.text, NULL) ? 0 : errno_from_windows();
}

// A folder cannot be locked, so a file in it is opened for one process alone, and goes when that closes it.
int folder_lock(const char *folder) {
  WidePath wide;
  if (!widen_below(folder, ".onnxcheck-lock", &wide))
    return -1;
  for (int denials = 0;; Sleep(LOCK_PAUSE_MILLISECONDS)) {
    HANDLE lock = CreateFileW(wide.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS,
                              FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    DWORD error = lock == INVALID_HANDLE_VALUE ? GetLastError() : ERROR_SUCCESS;
    // Access is also denied for the moment in which the last holder's file is being deleted.
    bool is_denied = error == ERROR_ACCESS_DENIED || error == ERROR_DELETE_PENDING;
    if (error != ERROR_SHARING_VIOLATION && !(is_denied && denials++ < MOST_LOCK_DENIALS))
      return descriptor_adopt(lock);
  }
}
