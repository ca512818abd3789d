// What kind of thing a path or a descriptor is.
#include "port/windows/win32.h"

enum { TICKS_PER_SECOND = 10000000, NANOSECONDS_PER_TICK = 100 };

// A volume's number has 32 bits, so these are no file's.
static const uint64_t by_handle = UINT64_MAX, by_name = UINT64_MAX - 1;

HANDLE handle_for_asking(const WidePath *wide, DWORD flags) {
  HANDLE handle = CreateFileW(wide->text, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
  if (handle == INVALID_HANDLE_VALUE)
    errno_from_windows();
  return handle;
}

// Junctions count. Other reparse points, such as OneDrive's, are the files that they seem to be.
static bool is_link(HANDLE handle) {
  FILE_ATTRIBUTE_TAG_INFO tag;
  return !GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag) ||
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

static uint64_t joined(DWORD high, DWORD low) {
  return (uint64_t)high << 32 | low;
}

static FileInfo info_of(HANDLE handle, bool may_be_link) {
  DWORD type = GetFileType(handle);
  if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
    return (FileInfo){type == FILE_TYPE_PIPE ? FILE_PIPE : FILE_DEVICE,
                      .identity = {by_handle, (uintptr_t)handle}};
  BY_HANDLE_FILE_INFORMATION file;
  if (!GetFileInformationByHandle(handle, &file))
    return (FileInfo){.error = errno_from_windows()};
  FileKind kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
  if (may_be_link && file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && is_link(handle))
    kind = FILE_LINK;
  uint64_t ticks = joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime);
  return (FileInfo){
      kind,
      0,
      (int64_t)joined(file.nFileSizeHigh, file.nFileSizeLow),
      file.nNumberOfLinks > 1,
      {file.dwVolumeSerialNumber, joined(file.nFileIndexHigh, file.nFileIndexLow)},
      {(int64_t)(ticks / TICKS_PER_SECOND), (int64_t)(ticks % TICKS_PER_SECOND) * NANOSECONDS_PER_TICK}};
}

FileInfo descriptor_info(int descriptor) {
  HANDLE handle = descriptor_handle(descriptor);
  if (handle == INVALID_HANDLE_VALUE)
    return (FileInfo){.error = errno};
  FileInfo info = info_of(handle, false);
  // Of a file that its host has opened for us, Wine tells only the size.
  LARGE_INTEGER size;
  if (info.error && GetFileSizeEx(handle, &size))
    return (FileInfo){FILE_REGULAR, .size = size.QuadPart, .identity = {by_handle, (uintptr_t)handle}};
  return info;
}

static FileInfo known_by_name(FileInfo info, const wchar_t *name) {
  enum { MULTIPLIER = 65599 };
  info.identity[0] = by_name;
  for (info.identity[1] = 0; *name; name++)
    info.identity[1] = info.identity[1] * MULTIPLIER + *name;
  return info;
}

static FileInfo path_info(const char *path, DWORD flags) {
  if (path_is_descriptor(path))
    return descriptor_info(path_standard_descriptor(path));
  WidePath wide;
  if (!path_widen(path, &wide))
    return (FileInfo){.error = errno};
  // These are not opened: that would use up a pipe's connection, and can have effects on a device.
  FileKind device = wide_path_device(&wide);
  if (device)
    return known_by_name((FileInfo){.kind = device}, wide.text);
  HANDLE handle = handle_for_asking(&wide, flags);
  if (handle == INVALID_HANDLE_VALUE)
    return (FileInfo){.error = errno};
  FileInfo info = info_of(handle, flags != 0);
  CloseHandle(handle);
  // Some network drives number no files, and would make them all seem to be one.
  bool is_numbered = info.identity[1] && info.identity[1] != UINT64_MAX;
  return is_numbered || info.error ? info : known_by_name(info, wide.text);
}

FileInfo file_info(const char *path) {
  return path_info(path, 0);
}

FileInfo file_info_unfollowed(const char *path) {
  return path_info(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

bool file_is_writable(const char *path) {
  int descriptor = file_open(path, OPEN_OVERWRITE);
  file_close(descriptor);
  return descriptor >= 0;
}
