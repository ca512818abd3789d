// What Windows makes of a path.
#include <stdio.h>
#include <string.h>

#include "port/windows/win32.h"

static bool is_separator(char byte) {
  return byte == '/' || byte == '\\';
}

static size_t name_length(const char *path) {
  return strcspn(path, PATH_SEPARATORS);
}

static const char *next_name(const char *path) {
  path += name_length(path);
  return path + (*path != '\0');
}

// Any character can stand for a drive, not only a letter.
size_t path_root_length(const char *path) {
  if (is_separator(path[0]))
    return is_separator(path[1]) ? (size_t)(next_name(next_name(path + 2)) - path) : 1;
  return path[0] && path[1] == ':' ? 2U + is_separator(path[2]) : 0;
}

static bool is_word(const char *name, size_t length, const char *word) {
  return length == strlen(word) && _strnicmp(name, word, length) == 0;
}

// Before Windows 11, these are devices in every folder and with any extension.
static bool is_device_name(const char *name) {
  enum { PORT = 3 };
  size_t length = strcspn(name, ".:" PATH_SEPARATORS);
  while (length && name[length - 1] == ' ')
    length--;
  if (length > PORT && (is_word(name, PORT, "COM") || is_word(name, PORT, "LPT"))) {
    const char *number = name + PORT;
    length -= PORT;
    return (length == 1 && *number >= '1' && *number <= '9') || is_word(number, length, "\u00b9") ||
           is_word(number, length, "\u00b2") || is_word(number, length, "\u00b3");
  }
  static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"};
  for (size_t i = 0; i < ARRAYSIZE(devices); i++)
    if (is_word(name, length, devices[i]))
      return true;
  return false;
}

PathQuirk path_quirk(const char *path) {
  if (is_separator(path[0]) && (is_separator(path[1]) || path[1] == '?'))
    return QUIRK_REMOTE;
  for (const char *name = path + path_root_length(path); *name; name = next_name(name)) {
    size_t length = name_length(name);
    if (is_device_name(name))
      return QUIRK_DEVICE;
    if (memchr(name, ':', length))
      return QUIRK_STREAM;
    if (length && strchr(". ", name[length - 1]) && !is_word(name, length, ".") &&
        !is_word(name, length, ".."))
      return QUIRK_TRIMMED;
  }
  return QUIRK_NONE;
}

int path_standard_descriptor(const char *path) {
  static const char *const names[] = {
      [STANDARD_INPUT] = "/dev/stdin", [STANDARD_OUTPUT] = "/dev/stdout", [STANDARD_ERROR] = "/dev/stderr"};
  for (int descriptor = STANDARD_INPUT; descriptor <= STANDARD_ERROR; descriptor++)
    if (strcmp(path, names[descriptor]) == 0)
      return descriptor;
  return -1;
}

bool path_is_descriptor(const char *path) {
  return path_standard_descriptor(path) >= 0;
}

bool path_resolve(const char *path, char real[static PATH_BYTES]) {
  WidePath wide;
  HANDLE handle = path_widen(path, &wide) ? handle_for_asking(&wide, 0) : INVALID_HANDLE_VALUE;
  if (handle == INVALID_HANDLE_VALUE)
    return false;
  DWORD length = GetFinalPathNameByHandleW(handle, wide.text, PATH_BYTES, VOLUME_NAME_DOS);
  int error = !length ? errno_from_windows() : length >= PATH_BYTES ? ENAMETOOLONG : 0;
  CloseHandle(handle);
  errno = error;
  if (error || !path_narrow(wide.text, real))
    return false;
  // A share's root may come without its slash, and a root must have one spelling.
  size_t end = strlen(real);
  if (path_is_root(real) && real[end - 1] != '/' && end + 1 < PATH_BYTES)
    memcpy(real + end, "/", 2);
  return true;
}

// A link to nothing cannot be resolved, and so is an error.
bool path_follow_links(const char *path, char followed[static PATH_BYTES]) {
  if (file_info_unfollowed(path).kind == FILE_LINK)
    return path_resolve(path, followed);
  errno = ENAMETOOLONG;
  return snprintf(followed, PATH_BYTES, "%s", path) < PATH_BYTES;
}

// It is resolved if it can be, since the same folder has many spellings here.
bool path_of_variable(const char *name, char path[static PATH_BYTES]) {
  wchar_t wide_name[MAX_PATH], value[PATH_BYTES];
  DWORD length = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_PATH)
                     ? GetEnvironmentVariableW(wide_name, value, PATH_BYTES)
                     : 0;
  char given[PATH_BYTES];
  return length && length < PATH_BYTES && path_narrow(value, given) &&
         (path_resolve(given, path) || path_narrow(value, path));
}

PathText temporary_folder(void) {
  PathText folder;
  if (path_of_variable("TMPDIR", folder.text))
    return folder;
  wchar_t wide[PATH_BYTES];
  DWORD length = GetTempPathW(PATH_BYTES, wide);
  return length && length < PATH_BYTES && path_narrow(wide, folder.text) ? folder : (PathText){"."};
}
