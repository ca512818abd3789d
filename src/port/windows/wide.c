// Between UTF-8 and the UTF-16 of Windows.
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "port/windows/win32.h"

// A folder's name must leave room for a short one below it.
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

static const wchar_t long_form[] = L"\\\\?\\", long_share[] = L"\\\\?\\UNC\\", device_form[] = L"\\\\.\\";

static bool starts_with(const wchar_t *text, const wchar_t *start) {
  return _wcsnicmp(text, start, wcslen(start)) == 0;
}

static void replace_start(wchar_t *text, size_t length, const wchar_t *start) {
  wmemmove(text + wcslen(start), text + length, wcslen(text + length) + 1);
  wmemcpy(text, start, wcslen(start));
}

bool path_widen(const char *path, WidePath *wide) {
  wchar_t given[PATH_BYTES];
  path = strcmp(path, "/dev/null") == 0 ? "NUL" : path;
  // The long form takes every character as it is, so `..` and slashes are dealt with first.
  DWORD length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, PATH_BYTES)
                     ? GetFullPathNameW(given, PATH_BYTES, wide->text, NULL)
                     : 0;
  if (!length || length >= PATH_BYTES) {
    errno = length ? ENAMETOOLONG : *path ? errno_from_windows() : ENOENT;
    return false;
  }
  if (length > LONGEST_PLAIN_PATH && !starts_with(wide->text, long_form) &&
      !starts_with(wide->text, device_form)) {
    bool is_shared = wide->text[0] == L'\\';
    replace_start(wide->text, is_shared ? 2 : 0, is_shared ? long_share : long_form);
  }
  return true;
}

bool path_narrow(const wchar_t *wide, char path[static PATH_BYTES]) {
  int kept = 0;
  if (starts_with(wide, long_share)) {
    path[kept++] = '/';
    wide += wcslen(long_share) - 1;
  } else if (starts_with(wide, long_form)) {
    const wchar_t *rest = wide + wcslen(long_form);
    wide = rest[0] && rest[1] == L':' ? rest : wide;
  }
  if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + kept, PATH_BYTES - kept, NULL, NULL)) {
    errno_from_windows();
    return false;
  }
  path_use_slashes(path);
  return true;
}

FileKind wide_path_device(const WidePath *wide) {
  if (!starts_with(wide->text, device_form) && !starts_with(wide->text, long_form))
    return FILE_ABSENT;
  const wchar_t *name = wide->text + wcslen(device_form);
  return starts_with(name, L"pipe\\") ? FILE_PIPE : wcschr(name, L'\\') ? FILE_ABSENT : FILE_DEVICE;
}

char *string_narrow(const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *string = size > 0 ? malloc((size_t)size) : NULL;
  if (string && WideCharToMultiByte(CP_UTF8, 0, wide, -1, string, size, NULL, NULL))
    return string;
  free(string);
  return NULL;
}
