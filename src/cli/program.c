#include "cli/program.h"

#include "port/files.h"
#include "report/escape.h"

onnxcheck_checker *program_new_checker(Program *program) {
  onnxcheck_checker *checker = onnxcheck_new_with_cache(program->cache);
  program->heap.exhausted |= !checker;
  return checker;
}

bool program_fail(Program *program, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&program->error, format, arguments);
  va_end(arguments);
  return false;
}

bool program_suggest(Program *program, const Suggestion *suggestion, const char *prefix) {
  if (suggestion->best.data)
    program_fail(program, "; did you mean '%s%.*s'?", prefix, (int)suggestion->best.length,
                 suggestion->best.data);
  return suggestion->best.data != NULL;
}

void complain(const char *message) {
  Heap heap = {0};
  Text line = {.heap = &heap};
  text_add(&line, "onnxcheck: ");
  escape_text(&line, slice_of(message));
  text_add(&line, "\n");
  Slice words = heap.exhausted ? slice_of("onnxcheck: out of memory\n") : text_slice(&line);
  (void)file_write(STANDARD_ERROR, words.data, words.length);
  text_free(&line);
}
