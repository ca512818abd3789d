#include "wire/edit.h"

#include "wire/layout.h"

// It has no padding.
typedef struct {
  const Edit *message;
  uint32_t number, index;
} EditKey;

Edit *edit_model(Arena *arena, const Layout *layout) {
  Map all = map_new(arena);
  Edit model = {.all = arena_copy(arena, &all, 1, sizeof all), .layout = layout};
  return model.all ? arena_copy(arena, &model, 1, sizeof model) : NULL;
}

static uint32_t number_of(const Edit *message, const char *name) {
  return protobuf_c_message_descriptor_get_field_by_name(message->layout->descriptor, name)->id;
}

static Edit *new_edit(Edit *message, uint32_t number, bool may_be_absent) {
  Edit *edit = ARENA_NEW(message->all->keys.arena, Edit, 1);
  if (!edit)
    return NULL;
  *edit = (Edit){.all = message->all,
                 .layout = message->layout->messages[number],
                 .tag = tag_of(number, layout_wire_type(message->layout, number))};
  message->fields |= field_bit(number);
  if (may_be_absent) {
    *(message->last ? &message->last->next : &message->first) = edit;
    message->last = edit;
  }
  return edit;
}

static Edit *edit_at(Edit *message, const char *name, size_t index, bool is_singular) {
  if (!message)
    return NULL;
  EditKey key = {message, number_of(message, name), (uint32_t)index};
  void **slot = map_slot(message->all, &key, sizeof key);
  if (slot && !*slot)
    *slot = new_edit(message, key.number, is_singular);
  return slot ? *slot : NULL;
}

Edit *edit_field(Edit *message, const char *name) {
  return edit_at(message, name, 0, true);
}

Edit *edit_item(Edit *message, const char *name, size_t index) {
  return edit_at(message, name, index, false);
}

Edit *edit_append(Edit *message, const char *name) {
  return message ? new_edit(message, number_of(message, name), true) : NULL;
}

const Edit *edit_find(const Edit *message, uint32_t number, uint32_t index) {
  EditKey key = {message, number, index};
  return message->fields & field_bit(number) ? map_get(message->all, &key, sizeof key) : NULL;
}

size_t varint_write(unsigned char *bytes, uint64_t value) {
  size_t size = 0;
  for (; value >= 0x80; value >>= 7)
    bytes[size++] = (unsigned char)(value | 0x80);
  bytes[size++] = (unsigned char)value;
  return size;
}

void edit_set_integer(Edit *field, int64_t integer) {
  unsigned char bytes[LONGEST_VARINT];
  edit_set_bytes(field, (Slice){(const char *)bytes, varint_write(bytes, (uint64_t)integer)});
}

void edit_set_bytes(Edit *field, Slice bytes) {
  if (!field || field->action == EDIT_DELETE)
    return;
  field->action = EDIT_SET;
  field->value = (Slice){arena_string(field->all->keys.arena, bytes), bytes.length};
}

void edit_delete(Edit *field) {
  if (field)
    field->action = EDIT_DELETE;
}

void edit_reorder(Edit *message, const char *name, const uint32_t *order, size_t count) {
  if (!message)
    return;
  message->ordered_field = number_of(message, name);
  message->order = order;
  message->ordered_count = (uint32_t)count;
}
