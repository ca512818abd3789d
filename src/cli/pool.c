#include "cli/pool.h"

#include <stdlib.h>

#include "port/process.h"

typedef struct {
  const Jobs *jobs;
  pthread_mutex_t lock;
  pthread_cond_t slot_freed;
  size_t started_count, finished_count;
  bool *is_ready; // by slot
  bool is_finishing, is_given_up;
} Pool;

// There is no writing thread: the worker that completes the oldest job finishes all that are ready.
static void finish_ready_jobs(Pool *pool) {
  const Jobs *jobs = pool->jobs;
  pool->is_finishing = true;
  while (!pool->is_given_up && pool->is_ready[pool->finished_count % jobs->slot_count]) {
    size_t job = pool->finished_count;
    pthread_mutex_unlock(&pool->lock);
    bool goes_on = jobs->finish(jobs->context, job);
    pthread_mutex_lock(&pool->lock);
    pool->is_given_up = !goes_on;
    pool->is_ready[job % jobs->slot_count] = false;
    pool->finished_count++;
    pthread_cond_broadcast(&pool->slot_freed);
  }
  pool->is_finishing = false;
}

static void work(void *argument) {
  Pool *pool = argument;
  const Jobs *jobs = pool->jobs;
  pthread_mutex_lock(&pool->lock);
  while (!pool->is_given_up && pool->started_count < jobs->job_count) {
    if (pool->started_count - pool->finished_count == jobs->slot_count) {
      pthread_cond_wait(&pool->slot_freed, &pool->lock);
      continue;
    }
    size_t job = pool->started_count++;
    pthread_mutex_unlock(&pool->lock);
    jobs->work(jobs->context, job);
    pthread_mutex_lock(&pool->lock);
    pool->is_ready[job % jobs->slot_count] = true;
    if (!pool->is_finishing)
      finish_ready_jobs(pool);
  }
  pthread_mutex_unlock(&pool->lock);
}

void pool_run(const Jobs *jobs, Heap *heap) {
  Pool pool = {.jobs = jobs,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .slot_freed = PTHREAD_COND_INITIALIZER,
               .is_ready = heap_array(heap, jobs->slot_count, sizeof(bool))};
  Thread *threads = heap_array(heap, jobs->worker_count - 1, sizeof(Thread));
  if (pool.is_ready && threads) {
    size_t thread_count = 0;
    while (thread_count + 1 < jobs->worker_count && thread_start(&threads[thread_count], work, &pool))
      thread_count++;
    work(&pool);
    for (size_t i = 0; i < thread_count; i++)
      thread_join(&threads[i]);
  }
  free(threads);
  free(pool.is_ready);
}
