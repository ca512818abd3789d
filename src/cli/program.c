#include "cli/program.h"

#include "port/files.h"
#include "report/escape.h"

bool program_open(Program *program) {
  *program = (Program){
      .arena = {.heap = &program->heap}, .error = {.heap = &program->heap}, .cache = onnxcheck_cache_new()};
  program->heap.exhausted = !program->cache;
  return program->cache;
}

Status program_conclude(Program *program, Status status) {
  if (!program->heap.exhausted && !program->error.bytes.count)
    return status;
  complain(program, "%s", program->heap.exhausted ? "out of memory" : text_string(&program->error));
  return STATUS_TROUBLE;
}

void program_close(Program *program) {
  onnxcheck_cache_free(program->cache);
  text_free(&program->error);
  arena_free(&program->arena);
}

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

void complain(Program *program, const char *format, ...) {
  Heap heap = {0};
  Text message = {.heap = &heap}, line = {.heap = &heap};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&message, format, arguments);
  va_end(arguments);
  text_add(&line, program->host ? "" : "onnxcheck: ");
  escape_text(&line, text_slice(&message));
  text_add(&line, "\n");
  program->heap.exhausted |= heap.exhausted;
  Slice words = heap.exhausted ? slice_of("onnxcheck: out of memory\n") : text_slice(&line);
  if (program->host)
    text_add_slice(&program->host->complaints, words);
  else
    (void)file_write(STANDARD_ERROR, words.data, words.length);
  text_free(&message);
  text_free(&line);
}
