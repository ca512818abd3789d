// faulty-binding COMMAND [--OPTION[=VALUE]]... MODEL...: fails each allocation in turn, of a call that the
// Python package might make with those models in memory. It must either say that memory ran out or give the
// whole answer, and leak nothing.
#include "binding/binding.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "inject.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

enum { MOST_OPTIONS = 8, MODEL_BYTES = 4096 };

static long current_point;

static _Noreturn void fail(int line, const char *condition) {
  fprintf(stderr, "fault %d at allocation %ld: line %d: %s\n", (int)injection.fault, current_point, line,
          condition);
  abort();
}

static BindingOption option_of(char *word) {
  char *value = strchr(word, '=');
  if (value)
    *value++ = '\0';
  return (BindingOption){word + 2, value};
}

static BindingModel model_of(const char *path, char bytes[static MODEL_BYTES]) {
  FILE *file = fopen(path, "rb");
  REQUIRE(file);
  size_t size = fread(bytes, 1, MODEL_BYTES, file);
  REQUIRE(size < MODEL_BYTES && fclose(file) == 0);
  return (BindingModel){"<model>", {bytes, size}};
}

static bool are_equal(const BindingReply *a, const BindingReply *b) {
  return a->status == b->status && slice_equals(a->report, b->report) && slice_equals(a->json, b->json) &&
         slice_equals(a->complaints, b->complaints) && slice_equals(a->fixed_model, b->fixed_model);
}

static bool has_run_out(const BindingReply *reply) {
  return reply->status == STATUS_TROUBLE && reply->complaints.length &&
         strstr(reply->complaints.data, "memory");
}

// Returns the number of allocations.
static long fail_each_allocation(const BindingRequest *request, const BindingReply *whole, Fault fault) {
  long kept = injection.live_allocations;
  for (current_point = 0;; current_point++) {
    injection.countdown = current_point;
    injection.fault = fault;
    BindingReply *reply = onnxcheck_binding_run(request);
    bool has_struck = injection.countdown < 0;
    REQUIRE((reply && are_equal(reply, whole)) || (has_struck && (!reply || has_run_out(reply))));
    injection.fault = FAULT_NONE;
    if (reply)
      onnxcheck_binding_free(reply);
    REQUIRE(injection.live_allocations == kept);
    if (!has_struck)
      return current_point;
  }
}

int main(int count, char **words) {
  REQUIRE(count > 2);
  json_set_alloc_funcs(malloc, free); // a shared jansson is not wrapped
  BindingOption options[MOST_OPTIONS];
  BindingModel models[HOST_MODELS];
  char bytes[HOST_MODELS][MODEL_BYTES];
  BindingRequest request = {words[1], options, 0, models, 0};
  for (int i = 2; i < count; i++) {
    if (slice_starts_with(slice_of(words[i]), "--")) {
      REQUIRE(request.option_count < MOST_OPTIONS);
      options[request.option_count++] = option_of(words[i]);
    } else {
      REQUIRE(request.model_count < HOST_MODELS);
      models[request.model_count] = model_of(words[i], bytes[request.model_count]);
      request.model_count++;
    }
  }
  BindingReply *whole = onnxcheck_binding_run(&request);
  REQUIRE(whole && whole->status != STATUS_TROUBLE);
  long points = fail_each_allocation(&request, whole, FAULT_ALLOCATION);
  points += fail_each_allocation(&request, whole, FAULT_MEMORY);
  onnxcheck_binding_free(whole);
  printf("%ld\n", points);
  return 0;
}
