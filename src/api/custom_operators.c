// Users' own operators: their schemas and their callbacks.
#include "api/checker.h"
#include "api/custom_node.h"
#include "ops/operators.h"
#include "schema/schema_file.h"

typedef struct {
  onnxcheck_init_callback init;
  onnxcheck_infer_callback infer;
  onnxcheck_free_callback free_state;
  void *user_data;
} Callbacks;

// Takes over the file. `list` is NULL if it could not be read.
static onnxcheck_status add_list(onnxcheck_checker *checker, JsonFile *file, const struct SchemaList *list) {
  json_file_close(file);
  bool is_added = list && schemas_add(&checker->schemas, list, &checker->arena);
  return checker_conclude(checker, is_added ? ONNXCHECK_OK : ONNXCHECK_BAD_SETTING);
}

onnxcheck_status onnxcheck_add_schemas(onnxcheck_checker *checker, const char *path) {
  Cache *cache = &checker->cache->cache;
  cache_lock(cache, &checker->heap);
  JsonFile file = {0};
  const struct SchemaList *list = cache_get(cache, CACHED_SCHEMAS, path);
  if (!list && json_file_open(&file, path, &checker->cause))
    list = cache_put(cache, CACHED_SCHEMAS, path, schema_file_read(&file, &cache->arena, NULL));
  cache_unlock(cache);
  return add_list(checker, &file, checker->heap.exhausted ? NULL : list);
}

onnxcheck_status onnxcheck_add_operator(onnxcheck_checker *checker, const char *schema_json,
                                        onnxcheck_init_callback init, onnxcheck_infer_callback infer,
                                        onnxcheck_free_callback free_state, void *user_data) {
  const Callbacks *callbacks =
      arena_copy(&checker->arena, &(Callbacks){init, infer, free_state, user_data}, 1, sizeof *callbacks);
  if (!callbacks)
    return checker_conclude(checker, ONNXCHECK_NO_MEMORY);
  JsonFile file;
  bool is_parsed = json_file_parse(&file, "schema", slice_of(schema_json), &checker->cause);
  return add_list(checker, &file, is_parsed ? schema_file_read(&file, &checker->arena, callbacks) : NULL);
}

static Heap *heap_of(const onnxcheck_node *node) {
  return op_scratch(node->op)->heap;
}

static void run_infer(onnxcheck_node *node, onnxcheck_infer_callback infer, void *state) {
  onnxcheck_status status = infer(node, state);
  if (status == ONNXCHECK_NO_MEMORY)
    heap_of(node)->exhausted = true;
  else if (status != ONNXCHECK_OK)
    onnxcheck_node_fail(node, "is refused by its infer callback", NULL);
}

static void infer_with_callbacks(Op *op) {
  const Callbacks *callbacks = op->schema->callbacks;
  onnxcheck_node node = {.op = op};
  op_reference_skips_shapes(op);
  void *state = callbacks->init ? callbacks->init(&node, callbacks->user_data) : callbacks->user_data;
  if (callbacks->infer && !op_has_failed(op) && !heap_of(&node)->exhausted)
    run_infer(&node, callbacks->infer, state);
  if (callbacks->init && callbacks->free_state)
    callbacks->free_state(state);
}

OperatorRules find_rules(const Schema *schema) {
  return schema->callbacks ? (OperatorRules){.shapes = infer_with_callbacks, .is_looked_up = true}
                           : operator_rules(schema);
}
