#include <time.h>

#include "port/process.h"

// The stack is well above what the library's recursion needs, and the same on every system.
enum { STACK_BYTES = 4 << 20, NANOSECONDS = 1000000000 };

static void *run_thread(void *context) {
  const Thread *thread = context;
  run_in_c_locale(thread->work, thread->argument);
  return NULL;
}

bool thread_start(Thread *thread, void (*work)(void *argument), void *argument) {
  *thread = (Thread){.work = work, .argument = argument};
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0)
    return false;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  bool is_started = pthread_create(&thread->handle, &attributes, run_thread, thread) == 0;
  pthread_attr_destroy(&attributes);
  return is_started;
}

void thread_join(Thread *thread) {
  (void)pthread_join(thread->handle, NULL);
}

uint64_t clock_nanoseconds(void) {
  struct timespec now = {0};
  (void)clock_gettime(CLOCK_REALTIME, &now);
  return (uint64_t)now.tv_sec * NANOSECONDS + (uint64_t)now.tv_nsec;
}

void wait_at_most(pthread_cond_t *condition, pthread_mutex_t *lock, long milliseconds) {
  uint64_t end = clock_nanoseconds() + (uint64_t)milliseconds * (NANOSECONDS / 1000);
  struct timespec deadline = {.tv_sec = (time_t)(end / NANOSECONDS), .tv_nsec = (long)(end % NANOSECONDS)};
  pthread_cond_timedwait(condition, lock, &deadline);
}
