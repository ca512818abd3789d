#include "cli/spool.h"

#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"
#include "cli/paths.h"

enum { CHUNK_BYTES = 1 << 15 };

static int spool_copy(int from, int to, size_t limit) {
  char chunk[CHUNK_BYTES];
  for (size_t total = 0;;) {
    ptrdiff_t length = file_read(from, chunk, sizeof chunk);
    if (length <= 0)
      return length < 0 ? errno : 0;
    total += (size_t)length;
    int error = total > limit ? EFBIG : file_write(to, chunk, (size_t)length);
    if (error)
      return error;
  }
}

// The copy stays open, and so readable, until the program ends.
static bool spool_setting(Program *program, Setting *setting) {
  int piped = file_open(setting->text, OPEN_READ);
  int copy = piped < 0 ? -1 : file_open_temporary(temporary_folder());
  size_t limit = setting->option == OPTION_INTERFACE ? LIMIT_MODEL_BYTES : LIMIT_JSON_BYTES;
  int error = copy < 0 ? errno : spool_copy(piped, copy, limit);
  file_close(piped);
  if (error)
    return program_fail(program, "cannot copy '%s' to a temporary file: %s", setting->text, strerror(error));

  setting->text = arena_format(&program->arena, "/dev/fd/%d", copy);
  return setting->text != NULL;
}

bool spool_piped_settings(Program *program, Settings *settings) {
  for (size_t i = 0; i < settings->count; i++) {
    Setting *setting = &settings->at[i];
    bool is_read_by_checkers = setting->option == OPTION_SCHEMAS || setting->option == OPTION_TARGET ||
                               setting->option == OPTION_INTERFACE;

    if (is_read_by_checkers && file_info(setting->text).kind == FILE_PIPE && !spool_setting(program, setting))
      return false;
  }
  return true;
}
