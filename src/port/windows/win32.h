// What the files of this folder share. Only wide calls are made, so the host's code page never matters.
#pragma once

#define WIN32_LEAN_AND_MEAN
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00 // Windows 10
#include <windows.h>

#include <errno.h>

#include "port/system.h"

// As on other systems, an open file keeps nobody from changing, renaming or deleting it.
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// Sets errno from GetLastError(), and returns it.
int errno_from_windows(void);

// Absolute, and in the form that lifts the limit of 260 characters where it needs that.
typedef struct {
  wchar_t text[PATH_BYTES + 8];
} WidePath;

bool path_widen(const char *path, WidePath *wide);
// It gives slashes, and drops the prefix of the long form.
bool path_narrow(const wchar_t *wide, char path[static PATH_BYTES]);
// FILE_DEVICE or FILE_PIPE if it names one, and otherwise FILE_ABSENT.
FileKind wide_path_device(const WidePath *wide);
// In UTF-8, to release with free(); or NULL.
char *string_narrow(const wchar_t *wide);
// The descriptor that /dev/stdin, /dev/stdout or /dev/stderr stands for, or -1.
int path_standard_descriptor(const char *path);

// These two return INVALID_HANDLE_VALUE with the cause in errno.
HANDLE descriptor_handle(int descriptor);
// It may ask about a file or folder, but not read it.
HANDLE handle_for_asking(const WidePath *wide, DWORD flags);
// For what CreateFileW() has just returned. The descriptor owns the handle; on failure it is -1.
int descriptor_adopt(HANDLE handle);

bool is_console(HANDLE handle);
// Returns 0 or an errno.
int console_write(HANDLE console, const char *bytes, size_t size);
