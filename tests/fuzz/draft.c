#include "draft.h"

static void *allocate(void *arena, size_t size) {
  return arena_allocate(arena, size);
}

static void keep(void *arena, void *memory) {
  (void)arena, (void)memory;
}

void draft_open(Draft *draft, Slice bytes, const Schemas *schemas, unsigned seed) {
  *draft = (Draft){.arena = {.heap = &draft->heap}, .random = {seed}, .schemas = schemas};
  ProtobufCAllocator allocator = {allocate, keep, &draft->arena};
  draft->model = onnx__model_proto__unpack(&allocator, bytes.length, (const uint8_t *)bytes.data);
  if (!draft->model)
    draft->model = NEW(draft, model_proto);
  if (!draft->model->graph) {
    SET(draft->model, ir_version, schemas_newest_ir());
    draft->model->graph = NEW(draft, graph_proto);
    SET(draft->model->graph, name, bytes_of("g"));
  }
}

size_t draft_close(Draft *draft, uint8_t *out, size_t capacity) {
  bool fits = onnx__model_proto__get_packed_size(draft->model) <= capacity;
  size_t size = fits ? onnx__model_proto__pack(draft->model, out) : 0;
  arena_free(&draft->arena);
  return size;
}

void *draft_new(Draft *draft, const ProtobufCMessageDescriptor *descriptor) {
  void *message = arena_allocate(&draft->arena, descriptor->sizeof_message);
  protobuf_c_message_init(descriptor, message);
  return message;
}

void draft_extend(Draft *draft, void *items, size_t *count, size_t size) {
  void *old, *grown = arena_array(&draft->arena, *count + 1, size);
  memcpy(&old, items, sizeof old);
  if (*count)
    memcpy(grown, old, *count * size);
  memcpy(items, &grown, sizeof grown);
  ++*count;
}
