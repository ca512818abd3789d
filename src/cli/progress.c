#include "cli/progress.h"

#include "cli/destination.h"
#include "report/escape.h"

enum { TICKS_PER_SECOND = 10 };

#define CLEAR_LINE "\r\033[K"
#define STOP_WRAPPING "\033[?7l"
#define START_WRAPPING "\033[?7h"

static void draw(Progress *progress, unsigned seconds) {
  const Inputs *inputs = progress->inputs;
  if (progress->done_count == inputs->count || is_in_background(STANDARD_ERROR))
    return;
  Heap heap = {0};
  Text line = {.heap = &heap};
  text_format(&line, CLEAR_LINE STOP_WRAPPING "[%u s] checking ", seconds);
  if (inputs->count > 1)
    text_format(&line, "%zu of %zu: ", progress->done_count + 1, inputs->count);
  escape_text(&line, slice_of(inputs->at[progress->done_count].path));
  text_add(&line, START_WRAPPING);
  if (!heap.exhausted)
    progress->is_drawn |= file_write(STANDARD_ERROR, line.bytes.at, line.bytes.count) == 0;
  text_free(&line);
}

static void tick(void *argument) {
  Progress *progress = argument;
  pthread_mutex_lock(&progress->lock);
  for (unsigned ticks = 0; !progress->is_stopping; ticks++) {
    if (ticks >= TICKS_PER_SECOND)
      draw(progress, ticks / TICKS_PER_SECOND);
    wait_at_most(&progress->stopped, &progress->lock, 1000 / TICKS_PER_SECOND);
  }
  pthread_mutex_unlock(&progress->lock);
}

void progress_start(Progress *progress, const Inputs *inputs) {
  if (!is_capable_terminal(STANDARD_ERROR))
    return;
  *progress =
      (Progress){.inputs = inputs, .lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};
  progress->is_running = thread_start(&progress->thread, tick, progress);
}

void progress_pause(Progress *progress) {
  if (!progress->is_running)
    return;
  pthread_mutex_lock(&progress->lock);
  if (progress->is_drawn)
    (void)file_write(STANDARD_ERROR, CLEAR_LINE, strlen(CLEAR_LINE));
  progress->is_drawn = false;
}

void progress_resume(Progress *progress, size_t done_count) {
  if (!progress->is_running)
    return;
  progress->done_count = done_count;
  pthread_mutex_unlock(&progress->lock);
}

void progress_stop(Progress *progress) {
  if (!progress->is_running)
    return;
  progress_pause(progress);
  progress->is_stopping = true;
  pthread_cond_signal(&progress->stopped);
  pthread_mutex_unlock(&progress->lock);
  thread_join(&progress->thread);
  progress->is_running = false;
}
