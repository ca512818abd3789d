// Descriptors are the C library's, but bytes go straight through their handles, so no line end is changed.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

#include "port/windows/win32.h"

// A count has 32 bits, and shares refuse far less than that.
enum { MOST_BYTES_AT_ONCE = 16 << 20 };

HANDLE descriptor_handle(int descriptor) {
  // A process that has no standard streams gets -2 for them.
  intptr_t handle = descriptor < 0 ? -1 : _get_osfhandle(descriptor);
  if (handle > 0)
    return (HANDLE)handle; // NOLINT(performance-no-int-to-ptr): that is how the C library gives it
  errno = EBADF;
  return INVALID_HANDLE_VALUE;
}

int descriptor_adopt(HANDLE handle) {
  if (handle == INVALID_HANDLE_VALUE) {
    errno_from_windows();
    return -1;
  }
  int descriptor = _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
  if (descriptor < 0)
    CloseHandle(handle);
  return descriptor;
}

static int duplicate(int descriptor) {
  HANDLE original = descriptor_handle(descriptor), process = GetCurrentProcess(), copy;
  if (original == INVALID_HANDLE_VALUE)
    return -1;
  bool is_copied = DuplicateHandle(process, original, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return descriptor_adopt(is_copied ? copy : INVALID_HANDLE_VALUE);
}

int file_open(const char *path, OpenMode mode) {
  if (path_is_descriptor(path))
    return duplicate(path_standard_descriptor(path));
  WidePath wide;
  if (!path_widen(path, &wide))
    return -1;
  DWORD access = mode == OPEN_READ || mode == OPEN_READ_AT_ONCE ? GENERIC_READ : GENERIC_WRITE;
  int descriptor = descriptor_adopt(CreateFileW(wide.text, access, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL));
  if (descriptor < 0 && errno == EACCES)
    errno = file_info(path).kind == FILE_FOLDER ? EISDIR : EACCES;
  if (descriptor >= 0 && mode == OPEN_APPEND && descriptor_info(descriptor).kind == FILE_REGULAR)
    (void)_lseeki64(descriptor, 0, SEEK_END);
  return descriptor;
}

void file_close(int descriptor) {
  if (descriptor >= 0)
    (void)_close(descriptor);
}

int file_close_written(int descriptor, int error) {
  return _close(descriptor) != 0 && !error ? errno : error;
}

static DWORD portion(size_t size) {
  return size < MOST_BYTES_AT_ONCE ? (DWORD)size : MOST_BYTES_AT_ONCE;
}

static ptrdiff_t read_fully(HANDLE handle, char *bytes, size_t size, int64_t offset) {
  size_t done = 0;
  while (done < size) {
    uint64_t at = (uint64_t)offset + done;
    OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
    DWORD count = 0;
    if (!ReadFile(handle, bytes + done, portion(size - done), &count, offset < 0 ? NULL : &place)) {
      if (GetLastError() == ERROR_HANDLE_EOF || GetLastError() == ERROR_BROKEN_PIPE)
        break;
      if (GetLastError() != ERROR_MORE_DATA) { // of a pipe's message
        errno_from_windows();
        return -1;
      }
    }
    if (!count)
      break;
    done += count;
  }
  return (ptrdiff_t)done;
}

static bool get_position(HANDLE handle, LARGE_INTEGER *position) {
  return SetFilePointerEx(handle, (LARGE_INTEGER){.QuadPart = 0}, position, FILE_CURRENT);
}

ptrdiff_t file_read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
  HANDLE handle = descriptor_handle(descriptor);
  if (handle == INVALID_HANDLE_VALUE)
    return -1;
  // Unlike pread(), a read at an offset moves the descriptor, which may be the caller's.
  LARGE_INTEGER position;
  bool moves = offset >= 0 && get_position(handle, &position);
  ptrdiff_t count = read_fully(handle, bytes, size, offset);
  if (moves)
    (void)SetFilePointerEx(handle, position, NULL, FILE_BEGIN);
  return count;
}

int file_write(int descriptor, const void *bytes, size_t size) {
  HANDLE handle = descriptor_handle(descriptor);
  if (handle == INVALID_HANDLE_VALUE)
    return errno;
  if (is_console(handle))
    return console_write(handle, bytes, size);
  for (size_t done = 0; done < size;) {
    DWORD count;
    if (!WriteFile(handle, (const char *)bytes + done, portion(size - done), &count, NULL))
      return errno_from_windows();
    if (!count)
      return EIO;
    done += count;
  }
  return 0;
}

int file_seek(int descriptor, int64_t offset) {
  LARGE_INTEGER position = {.QuadPart = offset};
  return SetFilePointerEx(descriptor_handle(descriptor), position, NULL, FILE_BEGIN) ? 0
                                                                                     : errno_from_windows();
}

int file_resize(int descriptor, int64_t size) {
  int error = file_seek(descriptor, size);
  return error || SetEndOfFile(descriptor_handle(descriptor)) ? error : errno_from_windows();
}

bool file_is_at_start(int descriptor) {
  LARGE_INTEGER position;
  return get_position(descriptor_handle(descriptor), &position) && !position.QuadPart;
}
