#include "wire/layout.h"
#include "wire/load.h"

static bool is_bulk(const ProtobufCMessageDescriptor *message, const ProtobufCFieldDescriptor *field) {
  bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
  if (field->type == PROTOBUF_C_TYPE_BYTES && strcmp(field->name, "doc_string") == 0)
    return true;
  if (message == &onnx__tensor_proto__descriptor)
    return is_list ? field->id != FIELD_TENSOR_DIMS : field->id == FIELD_TENSOR_RAW_DATA;
  if (message == &onnx__attribute_proto__descriptor)
    return is_list || field->id == FIELD_ATTRIBUTE_S;
  return message == &onnx__string_string_entry_proto__descriptor &&
         field->id == FIELD_STRING_STRING_ENTRY_VALUE;
}

static WireType wire_type(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES:
  case PROTOBUF_C_TYPE_MESSAGE:
    return WIRE_LENGTH;
  case PROTOBUF_C_TYPE_FLOAT:
    return WIRE_FIXED32;
  case PROTOBUF_C_TYPE_DOUBLE:
    return WIRE_FIXED64;
  default:
    return WIRE_VARINT;
  }
}

static void assign_roles(Layout *layout, const ProtobufCFieldDescriptor *field) {
  bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
  Role role = field->type == PROTOBUF_C_TYPE_ENUM ? ROLE_ENUM : ROLE_VALUE;
  if (field->type == PROTOBUF_C_TYPE_MESSAGE)
    role = ROLE_MESSAGE;
  else if (is_bulk(layout->descriptor, field))
    role = is_list ? ROLE_BULK_ITEM : ROLE_BULK_BYTES;

  WireType type = wire_type(field);
  layout->roles[tag_of(field->id, type)] = (uint8_t)role;
  // A list of numbers may come packed or not, however it is declared.
  if (is_list && type != WIRE_LENGTH)
    layout->roles[tag_of(field->id, WIRE_LENGTH)] = role == ROLE_BULK_ITEM ? ROLE_BULK_PACKED : ROLE_PACKED;
}

static Layout *find_or_append(Layout **list, const ProtobufCMessageDescriptor *descriptor, Arena *arena) {
  while (*list && (*list)->descriptor != descriptor)
    list = &(*list)->next;
  if (!*list)
    *list = ARENA_NEW(arena, Layout, 1);
  if (*list)
    (*list)->descriptor = descriptor;
  return *list;
}

const Layout *model_layout(Arena *arena) {
  Layout *all = NULL;
  for (Layout *layout = find_or_append(&all, &onnx__model_proto__descriptor, arena); layout;
       layout = layout->next) {
    for (size_t i = 0; i < layout->descriptor->n_fields; i++) {
      const ProtobufCFieldDescriptor *field = &layout->descriptor->fields[i];
      layout->fields[field->id] = field;
      assign_roles(layout, field);
      if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        layout->messages[field->id] = find_or_append(&all, field->descriptor, arena);
    }
  }
  return arena->heap->exhausted ? NULL : all;
}

WireType layout_wire_type(const Layout *layout, uint32_t number) {
  return wire_type(layout->fields[number]);
}

size_t layout_item_width(const Layout *layout, uint32_t number) {
  WireType type = wire_type(layout->fields[number]);
  return type == WIRE_VARINT ? 0 : type == WIRE_FIXED32 ? 4 : 8;
}
