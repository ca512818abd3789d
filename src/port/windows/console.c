// The console gets UTF-16, so that its code page, which outlasts the process, stays as it is.
#include "port/process.h"
#include "port/windows/win32.h"

enum { CHUNK_BYTES = 4096, LONGEST_CHARACTER = 4 };

bool is_console(HANDLE handle) {
  DWORD mode;
  return handle != INVALID_HANDLE_VALUE && GetFileType(handle) == FILE_TYPE_CHAR &&
         GetConsoleMode(handle, &mode);
}

// As much as fits without parting a character.
static size_t chunk_length(const char *bytes, size_t size) {
  if (size <= CHUNK_BYTES)
    return size;
  size_t length = CHUNK_BYTES;
  while (length > CHUNK_BYTES - LONGEST_CHARACTER && (bytes[length] & 0xc0) == 0x80)
    length--;
  return length;
}

int console_write(HANDLE console, const char *bytes, size_t size) {
  for (size_t length; size; bytes += length, size -= length) {
    wchar_t wide[CHUNK_BYTES];
    length = chunk_length(bytes, size);
    DWORD count = MultiByteToWideChar(CP_UTF8, 0, bytes, (int)length, wide, CHUNK_BYTES);
    for (DWORD done = 0, written; done < count; done += written)
      if (!WriteConsoleW(console, wide + done, count - done, &written, NULL) || !written)
        return errno_from_windows();
  }
  return 0;
}

// The C library's isatty() would take NUL for one.
bool is_terminal(int descriptor) {
  return is_console(descriptor_handle(descriptor));
}

bool terminal_takes_escapes(int descriptor) {
  HANDLE handle = descriptor_handle(descriptor);
  DWORD mode;
  return is_console(handle) && GetConsoleMode(handle, &mode) &&
         SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t terminal_width(int descriptor) {
  HANDLE handle = descriptor_handle(descriptor);
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (!is_console(handle) || !GetConsoleScreenBufferInfo(handle, &screen))
    return 0;
  return (size_t)(screen.srWindow.Right - screen.srWindow.Left) + 1;
}

bool is_in_background(int descriptor) {
  (void)descriptor;
  return false;
}
