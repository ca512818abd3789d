// Changes to a model's file, as a tree of the fields that they concern. Fields go by their names in
// onnx.proto, and items by their index before any change. Every function takes NULL, and returns it when
// memory runs out.
#pragma once

#include "base/map.h"
#include "wire/patchwork.h"

typedef enum { EDIT_INSIDE, EDIT_SET, EDIT_DELETE } EditAction;

// A singular message that is absent comes into being, and takes the place of the other members of its oneof.
typedef struct Edit {
  Map *all;                         // of the tree, by EditKey
  const struct Layout *layout;      // NULL unless it is a message
  struct Edit *first, *last, *next; // the singular fields and new items inside it
  Slice value;                      // EDIT_SET: as it is encoded, without a length
  const uint32_t *order;            // of the items of `ordered_field`; or NULL
  uint32_t tag, ordered_field, ordered_count;
  uint32_t fields; // a bit for each field that has an edit
  EditAction action;
} Edit;

// For the ModelProto.
Edit *edit_model(Arena *arena, const struct Layout *layout);
Edit *edit_field(Edit *message, const char *name);
Edit *edit_item(Edit *message, const char *name, size_t index);
Edit *edit_append(Edit *message, const char *name);

void edit_set_integer(Edit *field, int64_t integer);
void edit_set_bytes(Edit *field, Slice bytes);
// It wins over any other edit of the field, earlier or later.
void edit_delete(Edit *field);
// `order` has, for each position, the index of the item that goes there. It must outlast the tree.
void edit_reorder(Edit *message, const char *name, const uint32_t *order, size_t count);

// NULL if it has no edit. A singular field has the index 0.
const Edit *edit_find(const Edit *message, uint32_t number, uint32_t index);
// Returns how many bytes it takes.
size_t varint_write(unsigned char *bytes, uint64_t value);

// rewrite.c

// All that no edit touches stays as it is, byte for byte. The result is void if memory runs out or the
// original fails.
Patchwork patchwork_edited(const Patchwork *before, const Edit *model, Arena *arena);
