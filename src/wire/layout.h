// What the framer does with each tag of each message, worked out from protobuf-c's descriptors.
#pragma once

#include <onnx.pb-c.h>
#include <onnx_fields.h>

#include "base/arena.h"
#include "wire/field.h"

enum { FIELD_NUMBERS = 32 };

typedef enum {
  ROLE_UNKNOWN, // dropped, as is a known field of the wrong wire type
  ROLE_VALUE,
  ROLE_ENUM,   // dropped if the value is unknown
  ROLE_PACKED, // of a list that is always decoded
  ROLE_MESSAGE,
  // Fields that stay in the file when they are long.
  ROLE_BULK_BYTES,
  ROLE_BULK_ITEM,
  ROLE_BULK_PACKED,
} Role;

typedef struct Layout {
  const ProtobufCMessageDescriptor *descriptor;
  uint8_t roles[FIELD_NUMBERS << 3]; // by tag
  const ProtobufCFieldDescriptor *fields[FIELD_NUMBERS];
  const struct Layout *messages[FIELD_NUMBERS];
  struct Layout *next; // in the order of creation
} Layout;

WireType layout_wire_type(const Layout *layout, uint32_t number);
// The size of a number in a packed field; 0 for a varint.
size_t layout_item_width(const Layout *layout, uint32_t number);

static inline Role layout_role(const Layout *layout, Field field) {
  return field.tag < sizeof layout->roles ? (Role)layout->roles[field.tag] : ROLE_UNKNOWN;
}
