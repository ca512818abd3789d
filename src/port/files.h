// Files, folders and descriptors. A function that returns -1 or false leaves the cause in errno.
// On Windows, paths are UTF-8. They may come with either separator, and those made here have slashes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };
enum { PATH_BYTES = 4096 };

#ifdef _WIN32
#define PATH_SEPARATORS "/\\"
#else
#define PATH_SEPARATORS "/"
#endif

typedef enum {
  FILE_ABSENT,
  FILE_REGULAR,
  FILE_FOLDER,
  FILE_LINK,
  FILE_PIPE,
  FILE_SOCKET,
  FILE_DEVICE
} FileKind;

typedef struct {
  FileKind kind;
  int error; // why it is FILE_ABSENT, or 0
  int64_t size;
  bool has_hard_links;
  uint64_t identity[2];
  int64_t changed[2]; // when, in seconds and nanoseconds
} FileInfo;

FileInfo file_info(const char *path);
FileInfo file_info_unfollowed(const char *path);
FileInfo descriptor_info(int descriptor);

static inline bool is_same_file(FileInfo a, FileInfo b) {
  return a.kind && b.kind && a.identity[0] == b.identity[0] && a.identity[1] == b.identity[1];
}

typedef enum {
  OPEN_READ,
  OPEN_READ_AT_ONCE, // without waiting for a writer, in case a FIFO has taken the file's place
  OPEN_APPEND,
  OPEN_OVERWRITE // from its start, and without emptying it
} OpenMode;

int file_open(const char *path, OpenMode mode);
// A nameless file, so that nothing is left behind however the process ends.
int file_open_temporary(const char *folder);
void file_close(int descriptor);
// These two read fewer than `size` bytes only at the end.
ptrdiff_t file_read(int descriptor, void *bytes, size_t size);
// A negative offset reads on from where the descriptor stands.
ptrdiff_t file_read_at(int descriptor, void *bytes, size_t size, int64_t offset);
// Returns 0 or an errno.
int file_write(int descriptor, const void *bytes, size_t size);
bool file_is_at_start(int descriptor);
bool file_is_writable(const char *path);

// Gives the file at `path` all that `content` holds. It keeps its hard
// links and permissions, and an interrupt waits until it is done. Returns 0 or an errno.
int file_replace(const char *path, int content);

// A file that takes its place only once it is whole. Until then it has no name, where the system allows that.
typedef struct {
  int descriptor;
  char path[PATH_BYTES];      // where any links lead
  char temporary[PATH_BYTES]; // or empty
} NewFile;

// These two return 0 or an errno. It gets the owner and permissions of the file at `path`, whose other hard
// links keep the old content.
int new_file_open(NewFile *file, const char *path);
int new_file_commit(NewFile *file);
// Call it either way.
void new_file_close(NewFile *file);
// Makes the folders on the way to a file. Returns 0 or an errno.
int folders_make(const char *file);

bool path_resolve(const char *path, char real[static PATH_BYTES]);
// Unlike path_resolve(), this also follows a link to a file that does not exist yet.
bool path_follow_links(const char *path, char followed[static PATH_BYTES]);
// How long its start is that leaves the working folder behind: `/`, and on Windows `C:/`, `C:` or
// `//server/share/`. 0 if it is relative.
size_t path_root_length(const char *path);
// Whether there is no folder above it to go to by name.
bool path_is_root(const char *path);
// Turns the system's other separator, if it has one, into slashes.
void path_use_slashes(char *path);
// False if the environment variable is unset, empty or too long.
bool path_of_variable(const char *name, char path[static PATH_BYTES]);

// Why Windows would not take a path for a local file of that name.
typedef enum {
  QUIRK_NONE,
  QUIRK_REMOTE, // \\server\share, or a name space such as \\.\pipe
  QUIRK_DEVICE, // NUL, or sub\con.txt
  QUIRK_STREAM, // file:stream
  QUIRK_TRIMMED // a name that ends in a dot or a space, which Windows drops
} PathQuirk;

// It goes by the text alone, so it is safe for a path from a model.
PathQuirk path_quirk(const char *path);

// How long its folder is, with the final slash.
size_t path_folder_length(const char *path);
// Whether it is one like /dev/stdout or /dev/fd/3, which stands for something that is already open.
bool path_is_descriptor(const char *path);
// With the shell's `*`, `?` and `[...]`.
bool name_matches(const char *pattern, const char *name);

// Visits the names in it, sorted by bytes, while `visit` returns true. Returns 0 or an errno.
int folder_visit(const char *folder, bool (*visit)(void *context, const char *name), void *context);
// Waits for the folder's lock, which lasts until the descriptor is closed. Not every file system has one.
int folder_lock(const char *folder);

typedef struct {
  char text[PATH_BYTES];
} PathText;

PathText temporary_folder(void);

typedef struct {
  char text[128];
} ErrorText;

ErrorText error_text(int error);
