#include "port/process.h"

#include <stdlib.h>

#include "port/windows/win32.h"

enum { STATUS_NOT_STARTED = 2 };

// The C library's own splitting of the command line, which no header declares.
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expands_wildcards,
                   int *new_mode);

typedef struct {
  int count;
  char **words;
  int (*work)(int count, char **words);
  int status;
} MainCall;

// What main() gets has lost every character that the code page lacks. No shell here expands `*.onnx`.
static bool read_arguments(MainCall *call) {
  int count, new_mode = 0;
  wchar_t **wide, **environment;
  if (__wgetmainargs(&count, &wide, &environment, true, &new_mode) < 0)
    return false;
  call->words = calloc((size_t)count + 1, sizeof *call->words);
  for (; call->words && call->count < count; call->count++)
    if (!(call->words[call->count] = string_narrow(wide[call->count])))
      return false;
  return call->words != NULL;
}

static void *call_main(void *argument) {
  MainCall *call = argument;
  call->status = call->work(call->count, call->words);
  return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other systems pass the words on
int process_run(int count, char **words, int (*work)(int count, char **words)) {
  (void)count;
  (void)words;
  // An empty drive is a failed read, not a dialog.
  SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
  // For --color=always, which asks nothing of the terminal.
  (void)terminal_takes_escapes(STANDARD_OUTPUT);

  // On a thread, since the size of the first one's stack is up to the linker.
  MainCall call = {.work = work, .status = STATUS_NOT_STARTED};
  pthread_t thread;
  static const char failure[] = "onnxcheck: out of memory\n";
  if (read_arguments(&call) && thread_start(&thread, call_main, &call))
    pthread_join(thread, NULL);
  else
    (void)file_write(STANDARD_ERROR, failure, sizeof failure - 1);
  for (int i = 0; i < call.count; i++)
    free(call.words[i]);
  free(call.words);
  return call.status;
}

size_t core_count(void) {
  DWORD_PTR allowed, all;
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed)
    return (size_t)__builtin_popcountll(allowed);
  DWORD online = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return online > 1 ? online : 1;
}

// Large pages need a privilege.
void *pages_allocate(size_t size) {
  return malloc(size);
}
