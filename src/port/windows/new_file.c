// Temporary files, and new files that take their place once they are whole.
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "port/process.h"
#include "port/windows/win32.h"

// The headers have these only for builds that give up older releases of Windows 10.
enum { RENAME_WITH_FLAGS = 22, RENAME_REPLACES = 1, RENAME_LIKE_POSIX = 2 };

typedef struct {
  DWORD flags;
  HANDLE folder;
  DWORD name_bytes;
  WidePath name;
} RenameRequest;

_Static_assert(offsetof(RenameRequest, name) == offsetof(FILE_RENAME_INFO, FileName), "it stands for that");

// `folder` is the start of a path, up to where a name goes. The clock is coarse, so `attempt` moves it on.
static bool invent_name(const char *folder, size_t length, unsigned attempt, char name[static PATH_BYTES],
                        WidePath *wide) {
  errno = ENAMETOOLONG;
  return snprintf(name, PATH_BYTES, "%.*s.onnxcheck-%lx-%llx", (int)length, folder, GetCurrentThreadId(),
                  (unsigned long long)clock_nanoseconds() + attempt) < PATH_BYTES &&
         path_widen(name, wide);
}

static int create(const char *folder, size_t length, char name[static PATH_BYTES], DWORD flags,
                  SECURITY_ATTRIBUTES *security) {
  WidePath wide;
  for (unsigned attempt = 0; invent_name(folder, length, attempt, name, &wide); attempt++) {
    int descriptor = descriptor_adopt(CreateFileW(wide.text, GENERIC_READ | GENERIC_WRITE | DELETE, SHARE_ALL,
                                                  security, CREATE_NEW, flags, NULL));
    if (descriptor >= 0 || errno != EEXIST)
      return descriptor;
  }
  return -1;
}

int file_open_temporary(const char *folder) {
  char start[PATH_BYTES], name[PATH_BYTES];
  int length = snprintf(start, sizeof start, "%s/", folder);
  errno = ENAMETOOLONG;
  return length < PATH_BYTES
             ? create(start, (size_t)length, name, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL)
             : -1;
}

// Unlike FILE_FLAG_DELETE_ON_CLOSE, this can be taken back.
static bool delete_on_close(int descriptor, bool deletes) {
  FILE_DISPOSITION_INFO disposition = {deletes};
  return SetFileInformationByHandle(descriptor_handle(descriptor), FileDispositionInfo, &disposition,
                                    sizeof disposition);
}

// To release with free(). NULL if there is no such file, or its file system has no permissions.
static void *permissions_of(const char *path) {
  WidePath wide;
  DWORD size = 0;
  if (path_widen(path, &wide))
    (void)GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, NULL, 0, &size);
  void *permissions = size ? malloc(size) : NULL;
  if (permissions && GetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, permissions, size, &size))
    return permissions;
  free(permissions);
  return NULL;
}

int new_file_open(NewFile *file, const char *path) {
  file->descriptor = -1;
  file->temporary[0] = '\0';
  if (!path_follow_links(path, file->path))
    return errno;
  SECURITY_ATTRIBUTES security = {sizeof security, permissions_of(file->path), FALSE};
  file->descriptor = create(file->path, path_folder_length(file->path), file->temporary, 0, &security);
  int error = file->descriptor < 0 ? errno : 0;
  free(security.lpSecurityDescriptor);
  if (error)
    file->temporary[0] = '\0';
  else
    (void)delete_on_close(file->descriptor, true);
  return error;
}

// In one step, even if the old file is open. Not every file system can do that.
static bool rename_like_posix(int descriptor, const WidePath *place) {
  RenameRequest request = {RENAME_REPLACES | RENAME_LIKE_POSIX, NULL,
                           (DWORD)(wcslen(place->text) * sizeof(wchar_t)), *place};
  return SetFileInformationByHandle(descriptor_handle(descriptor),
                                    (FILE_INFO_BY_HANDLE_CLASS)RENAME_WITH_FLAGS, &request, sizeof request);
}

// Elsewhere an open file, such as the model that is being fixed, can be renamed but not replaced.
static int move_old_aside(const NewFile *file, const WidePath *fresh, const WidePath *place) {
  char name[PATH_BYTES];
  WidePath aside;
  if (file_info(file->path).kind != FILE_REGULAR)
    return EACCES;
  int error = EEXIST;
  for (unsigned attempt = 0; error == EEXIST; attempt++) {
    if (!invent_name(file->path, path_folder_length(file->path), attempt, name, &aside))
      return errno;
    error = MoveFileExW(place->text, aside.text, 0) ? 0 : errno_from_windows();
  }
  if (error)
    return error;
  error = MoveFileExW(fresh->text, place->text, 0) ? 0 : errno_from_windows();
  (void)(error ? MoveFileExW(aside.text, place->text, 0) : DeleteFileW(aside.text));
  return error;
}

static int take_place(NewFile *file) {
  WidePath fresh, place;
  if (!path_widen(file->temporary, &fresh) || !path_widen(file->path, &place))
    return errno;
  // If the mark was set and stays, the file is gone once it is closed, and moving it fails.
  if (delete_on_close(file->descriptor, false) && rename_like_posix(file->descriptor, &place))
    return 0;
  int error = file_close_written(file->descriptor, 0);
  file->descriptor = -1;
  if (error || MoveFileExW(fresh.text, place.text, MOVEFILE_REPLACE_EXISTING))
    return error;
  error = errno_from_windows();
  return error == EACCES ? move_old_aside(file, &fresh, &place) : error;
}

int new_file_commit(NewFile *file) {
  int error = take_place(file);
  if (!error)
    file->temporary[0] = '\0';
  return error;
}

void new_file_close(NewFile *file) {
  file_close(file->descriptor);
  WidePath wide;
  if (file->temporary[0] && path_widen(file->temporary, &wide))
    (void)DeleteFileW(wide.text);
}

// Ctrl+C comes on a thread of its own, and cannot be held back without a handler for the whole process.
int file_replace(const char *path, int content) {
  return file_replace_unguarded(path, content);
}
