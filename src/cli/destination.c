// A file's new content gathers in a nameless file beside it, so that a run that is killed leaves nothing
// behind.
#include "cli/destination.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/paths.h"
#include "port/process.h"

// NULL if it is empty.
static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

bool is_capable_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return terminal_takes_escapes(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static bool wants_colour(ColorChoice color, const Destination *destination) {
  if (color != COLOR_AUTO)
    return color == COLOR_ALWAYS;
  if (variable("NO_COLOR"))
    return false;
  const char *forced = variable("FORCE_COLOR");
  if (forced && destination_is_standard_output(destination))
    return strcmp(forced, "0") != 0;
  return is_capable_terminal(destination->stream.descriptor);
}

static bool fail(const Destination *destination, int error) {
  if (!destination->path)
    return program_fail(destination->program, "cannot write to standard output: %s", error_text(error).text);
  return program_fail(destination->program, "cannot write '%s': %s", destination->path,
                      error_text(error).text);
}

// Returns -1 and sets errno on failure.
static int open_descriptor(Destination *destination) {
  const char *path = destination->path;
  FileInfo file = file_info(path);
  if (file.error && file.error != ENOENT)
    return -1;
  for (int standard = STANDARD_OUTPUT; standard <= STANDARD_ERROR; standard++)
    if (is_same_file(file, descriptor_info(standard)))
      return standard;
  destination->owns_descriptor = true;
  if (path_is_descriptor(path) || (file.kind && file.kind != FILE_REGULAR))
    return file_open(path, OPEN_APPEND);
  if (file.kind && !file_is_writable(path))
    return -1;
  Arena *arena = &destination->program->arena;
  char followed[PATH_BYTES];
  if (!path_follow_links(path, followed) ||
      !(destination->replaced = arena_string(arena, slice_of(followed))))
    return -1;
  destination->folder = path_folder(arena, destination->replaced);
  int spool = file_open_temporary(destination->folder);
  return spool < 0 && file.kind ? file_open_temporary(temporary_folder().text) : spool;
}

bool destination_open(Destination *destination, Program *program, const char *path, ColorChoice color) {
  *destination = (Destination){.stream = {.text = {.heap = &program->heap}},
                               .program = program,
                               .path = path && strcmp(path, "-") != 0 ? path : NULL};
  destination->stream.descriptor = destination->path ? open_descriptor(destination) : STANDARD_OUTPUT;
  if (destination->stream.descriptor < 0)
    return fail(destination, errno);
  if (program->host && !destination->path) {
    destination->stream.sink = &program->host->report;
    destination->stream.has_colour = color == COLOR_ALWAYS;
    return true;
  }
  destination->stream.has_colour = wants_colour(color, destination);
  destination->stream.width = terminal_width(destination->stream.descriptor);
  return true;
}

bool destination_commit(Destination *destination) {
  stream_flush(&destination->stream);
  if (destination->program->heap.exhausted)
    return false;
  int error = destination->stream.error;
  if (!error && destination->replaced)
    error = file_replace(destination->replaced, destination->stream.descriptor);
  return !error || fail(destination, error);
}

void destination_close(Destination *destination) {
  if (destination->owns_descriptor)
    file_close(destination->stream.descriptor);
  text_free(&destination->stream.text);
}

bool destination_is_standard_output(const Destination *destination) {
  return !destination->owns_descriptor && destination->stream.descriptor == STANDARD_OUTPUT;
}
