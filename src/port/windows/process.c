#include "port/process.h"

#include <stdlib.h>

#include "port/windows/win32.h"

// The C library's own splitting of the command line, which no header declares.
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expands_wildcards,
                   int *new_mode);

static void free_words(char **words) {
  for (char **word = words; word && *word; word++)
    free(*word);
  free(words);
}

// What main() gets has lost every character that the code page lacks. No shell here expands `*.onnx`.
static char **read_words(int *count) {
  int new_mode = 0;
  wchar_t **wide, **environment;
  if (__wgetmainargs(count, &wide, &environment, true, &new_mode) < 0)
    return NULL;
  char **words = calloc((size_t)*count + 1, sizeof *words);
  for (int i = 0; words && i < *count; i++) {
    words[i] = string_narrow(wide[i]);
    if (!words[i]) {
      free_words(words);
      return NULL;
    }
  }
  return words;
}

int process_run(int count, char **words, int (*work)(int count, char **words)) {
  // An empty drive is a failed read, not a dialog.
  SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS);
  // For --color=always, which asks nothing of the terminal.
  (void)terminal_takes_escapes(STANDARD_OUTPUT);

  words = read_words(&count);
  int status = work(count, words);
  free_words(words);
  return status;
}

// Python has another C library than ours, so the locale that it sets is not seen here.
void run_in_c_locale(void (*work)(void *argument), void *argument) {
  work(argument);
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
