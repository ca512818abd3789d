#include "cli/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "cli/paths.h"

enum { CHUNK_BYTES = 1 << 15 };

int spool_copy(int from, int to, size_t limit) {
  char chunk[CHUNK_BYTES];
  for (size_t total = 0;;) {
    ssize_t length = read(from, chunk, sizeof chunk);
    if (length <= 0)
      return length < 0 ? errno : 0;
    total += (size_t)length;
    int error = total > limit ? EFBIG : write_all(to, (Slice){chunk, (size_t)length});
    if (error)
      return error;
  }
}

// The copy stays open, and so readable, until the program ends.
static bool spool_setting(Program *program, Setting *setting) {
  int piped = open(setting->text, O_RDONLY);
  int copy = piped < 0 ? -1 : temporary_file(&program->arena, temporary_folder(), NULL);
  size_t limit = setting->option == OPTION_INTERFACE ? LIMIT_MODEL_BYTES : LIMIT_JSON_BYTES;
  int error = copy < 0 ? errno : spool_copy(piped, copy, limit);
  if (piped >= 0)
    close(piped);
  if (error)
    return program_fail(program, "cannot copy '%s' to a temporary file: %s", setting->text, strerror(error));
  (void)lseek(copy, 0, SEEK_SET);
  setting->text = arena_format(&program->arena, "/dev/fd/%d", copy);
  return setting->text != NULL;
}

bool spool_piped_settings(Program *program, Settings *settings) {
  for (size_t i = 0; i < settings->count; i++) {
    Setting *setting = &settings->at[i];
    bool is_read_by_checkers = setting->option == OPTION_SCHEMAS || setting->option == OPTION_TARGET ||
                               setting->option == OPTION_INTERFACE;
    struct stat status;
    if (is_read_by_checkers && stat(setting->text, &status) == 0 && S_ISFIFO(status.st_mode) &&
        !spool_setting(program, setting))
      return false;
  }
  return true;
}
