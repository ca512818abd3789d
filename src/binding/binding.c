#include "binding/binding.h"

#include <stdlib.h>

#include "cli/commands.h"
#include "port/process.h"
#include "schema/registry.h"

typedef struct {
  BindingReply reply; // first, since it stands for the whole
  const BindingRequest *request;
  Heap heap; // of what the host gets, which outlasts the program
  Host host;
} BindingCall;

static bool read_request(Program *program, const BindingRequest *request, Arguments *arguments) {
  arguments->command = command_named(request->command);
  if (arguments->command == COMMAND_COUNT || request->model_count > HOST_MODELS)
    return program_fail(program, "there is no command '%s' for %zu models", request->command,
                        request->model_count);
  for (size_t i = 0; i < request->option_count; i++)
    if (!arguments_add_option(program, arguments, request->options[i].name, request->options[i].value))
      return false;
  for (size_t i = 0; i < request->model_count; i++) {
    program->host->models[i] = request->models[i].memory;
    if (!VECTOR_PUSH(&program->arena, arguments->operands, request->models[i].name))
      return false;
  }
  if (arguments_ask_help_or_version(arguments))
    return program_fail(program, "--help and --version are for the command line");
  return arguments_check(program, arguments);
}

static void serve(void *context) {
  BindingCall *call = context;
  Program program;
  Arguments arguments = {.is_command_named = true};
  bool is_open = program_open(&program);
  program.host = &call->host;
  Status status = is_open && read_request(&program, call->request, &arguments)
                      ? run_command(&program, &arguments)
                      : STATUS_TROUBLE;
  call->heap.exhausted |= program.heap.exhausted;
  call->reply.status = (int)program_conclude(&program, status);
  program_close(&program);
}

BindingReply *onnxcheck_binding_run(const BindingRequest *request) {
  BindingCall *call = calloc(1, sizeof *call);
  if (!call)
    return NULL;
  Host *host = &call->host;
  call->request = request;
  host->report = host->json = host->complaints = host->fixed_model = (Text){.heap = &call->heap};
  // The caller's stack may be too small for a deeply nested model, and its locale would show in messages.
  Thread thread;
  bool is_started = thread_start(&thread, serve, call);
  if (is_started)
    thread_join(&thread);
  if (!is_started || call->heap.exhausted) {
    onnxcheck_binding_free(&call->reply);
    return NULL;
  }
  call->reply =
      (BindingReply){text_slice(&host->report), text_slice(&host->json), text_slice(&host->complaints),
                     text_slice(&host->fixed_model), call->reply.status};
  return &call->reply;
}

void onnxcheck_binding_free(BindingReply *reply) {
  BindingCall *call = (BindingCall *)reply;
  text_free(&call->host.report);
  text_free(&call->host.json);
  text_free(&call->host.complaints);
  text_free(&call->host.fixed_model);
  free(call);
}

typedef struct {
  int count;
  char **words;
  Status status;
} BindingMain;

static void run_main(void *context) {
  BindingMain *call = context;
  call->status = run_command_line(call->count, call->words);
}

int onnxcheck_binding_main(int count, char **words) {
  BindingMain call = {count, words, STATUS_TROUBLE};
  run_in_c_locale(run_main, &call);
  return (int)call.status;
}

int onnxcheck_binding_newest_ir(void) {
  return (int)schemas_newest_ir();
}

int onnxcheck_binding_newest_opset(void) {
  return schemas_domain(&(Schemas){0}, slice_of(""))->newest;
}
