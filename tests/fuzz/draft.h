// A model as protobuf-c's structs, while it is being changed.
#pragma once

#include "base/arena.h"
#include "onnx.pb-c.h"
#include "schema/registry.h"
#include "support.h"

typedef struct {
  Heap heap;
  Arena arena;
  Random random;
  const Schemas *schemas;
  Onnx__ModelProto *model;
  size_t body_count; // of the subgraphs that were grown, since each can ask for more
} Draft;

// Bytes that do not parse give an empty model.
void draft_open(Draft *draft, Slice bytes, const Schemas *schemas, unsigned seed);
// Frees the draft, and returns the size of the model that it wrote: 0 if that does not fit.
size_t draft_close(Draft *draft, uint8_t *out, size_t capacity);

void *draft_new(Draft *draft, const ProtobufCMessageDescriptor *descriptor);
#define NEW(draft, kind) draft_new(draft, &onnx__##kind##__descriptor)

// Makes room for one more at the end of a repeated field. `items` is the address of its pointer.
void draft_extend(Draft *draft, void *items, size_t *count, size_t size);
#define APPEND(draft, message, field, item)                                                  \
  do {                                                                                       \
    __typeof__(*(message)->field) appended = (item);                                         \
    draft_extend(draft, &(message)->field, &(message)->n_##field, sizeof *(message)->field); \
    (message)->field[(message)->n_##field - 1] = appended;                                   \
  } while (0)
#define SET(message, field, value) ((message)->has_##field = true, (message)->field = (value))

static inline ProtobufCBinaryData bytes_of(const char *text) {
  return (ProtobufCBinaryData){strlen(text), (uint8_t *)text};
}

static inline Slice slice_of_bytes(ProtobufCBinaryData bytes) {
  return (Slice){bytes.len ? (const char *)bytes.data : "", bytes.len};
}

// grow.c: changes that know what a model means.

const char *random_symbol(Random *random);
// Adds a node that fits the schema, with its operands, and imports its domain.
void grow_node(Draft *draft, Onnx__GraphProto *graph, const Schema *schema);
// Gives the node one of its schema's attributes or inputs, or makes it another operator.
void grow_operator(Draft *draft, Onnx__GraphProto *graph, Onnx__NodeProto *node);
// These move the main graph's nodes into a function that it calls, or into a branch or a loop.
void grow_function(Draft *draft);
void grow_control_flow(Draft *draft);
void grow_tensor(Draft *draft, Onnx__TensorProto *tensor);

// mutate.c: these return the new size, or 0.

size_t mutate_model(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t cross_models(Slice first, Slice second, uint8_t *out, size_t capacity, unsigned seed);
