// The process, its terminal, its threads and its memory. Locks are POSIX's, which every platform has.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For main(), before it opens anything: prepares the process, and calls `work` with the arguments, which on
// Windows are in UTF-8, or NULL if memory ran out. Returns what that returns.
int process_run(int count, char **words, int (*work)(int count, char **words));

// The program never sets a locale, but a host such as Python may have.
void run_in_c_locale(void (*work)(void *argument), void *argument);

bool is_terminal(int descriptor);
// Whether it is a terminal that acts on escape sequences. Windows is asked to.
bool terminal_takes_escapes(int descriptor);
// In columns; 0 if it is no terminal.
size_t terminal_width(int descriptor);
// Whether another job has the terminal.
bool is_in_background(int descriptor);

// How many cores this process may use.
size_t core_count(void);

typedef struct {
  pthread_t handle;
  void (*work)(void *argument);
  void *argument;
} Thread;

// The work runs in the C locale. `*thread` must stay where it is until it is joined.
bool thread_start(Thread *thread, void (*work)(void *argument), void *argument);
void thread_join(Thread *thread);
void wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, long milliseconds);
uint64_t clock_nanoseconds(void);

// Uninitialised memory to release with free(), or NULL. It becomes resident up to 2 MiB at a time: faulting
// it in 4 KiB at a time would take a third of a large model's check.
void *pages_allocate(size_t size);
