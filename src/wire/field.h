// Framing: where one protobuf field starts and ends, by the rules of C++ protobuf.
#pragma once

#include <stdbool.h>

#include "wire/window.h"

typedef enum { WIRE_VARINT, WIRE_FIXED64, WIRE_LENGTH, WIRE_GROUP, WIRE_END_GROUP, WIRE_FIXED32 } WireType;

enum { LONGEST_VARINT = 10, LONGEST_TAG = 5, LONGEST_FIELD_HEAD = LONGEST_TAG + LONGEST_VARINT };

typedef enum {
  FLAW_NONE,
  FLAW_UNREADABLE, // the source failed or memory ran out, which says nothing about the file
  FLAW_OVERRUN,    // the field goes on past what holds it
  FLAW_TERMINATOR, // a zero or end-group tag
  FLAW_LONG_VARINT,
  FLAW_HUGE_LENGTH,
  FLAW_WIRE_TYPE,
  FLAW_FIELD_ZERO,
  FLAW_UNBALANCED_GROUP,
  FLAW_RAGGED_LIST,
  FLAW_TOO_DEEP,
} Flaw;

typedef struct {
  uint32_t tag;
  uint32_t after_tag;
  uint32_t start, end; // of the value, without its length. After FLAW_OVERRUN, the least that `end` can be
} Field;

static inline uint32_t tag_of(uint32_t number, WireType type) {
  return number << 3 | type;
}

// For masks of field numbers.
static inline uint32_t field_bit(uint32_t number) {
  return UINT32_C(1) << number;
}

static inline uint32_t field_number(Field field) {
  return field.tag >> 3;
}

static inline WireType field_wire_type(Field field) {
  return (WireType)(field.tag & 7);
}

// Returns the varint's size, or 0 if it does not end within `most` bytes, which is at most LONGEST_VARINT.
static inline size_t varint_read(const unsigned char *bytes, size_t most, uint64_t *value) {
  if (most && bytes[0] < 0x80) {
    *value = bytes[0];
    return 1;
  }
  uint64_t sum = 0;
  for (size_t i = 0; i < most; i++) {
    sum |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
    if (bytes[i] < 0x80) {
      *value = sum;
      return i + 1;
    }
  }
  return 0;
}

static inline uint64_t little_endian(const unsigned char *bytes, size_t size) {
  uint64_t value = 0;
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  __builtin_memcpy(&value, bytes, size);
#else
  for (size_t i = 0; i < size; i++)
    value |= (uint64_t)bytes[i] << (8 * i);
#endif
  return value;
}

// Frames the field at `offset`, in a message that ends at `limit` and is inside `depth` others. A group is
// one field.
Flaw field_frame(ReadWindow *window, uint32_t offset, uint32_t limit, int depth, Field *field);

// The same for what nearly all fields are: in view, with a tag of one byte, and a varint of one byte or a
// length of one or two. False for any other.
static ALWAYS_INLINE bool field_frame_quickly(const ReadWindow *window, uint32_t offset, uint32_t limit,
                                              Field *field) {
  if (offset < window->start || offset + 3 > window->end)
    return false;
  const unsigned char *bytes = window->bytes + (offset - window->start);
  uint32_t tag = bytes[0], second = bytes[1];
  if (tag - 8 >= 0x80 - 8)
    return false;
  if ((tag & 7) == WIRE_LENGTH && second < 0x80)
    *field = (Field){tag, offset + 1, offset + 2, offset + 2 + second};
  else if ((tag & 7) == WIRE_LENGTH && bytes[2] < 0x80)
    *field = (Field){tag, offset + 1, offset + 3, offset + 3 + (second & 0x7f) + ((uint32_t)bytes[2] << 7)};
  else if ((tag & 7) == WIRE_VARINT && second < 0x80)
    *field = (Field){tag, offset + 1, offset + 1, offset + 2};
  else
    return false;
  return field->end <= limit;
}

// The value of a varint field that has been framed; 0 if the source fails.
uint64_t field_varint(ReadWindow *window, Field field);
// Counts the items of a packed field. `width` is their size, or 0 for varints.
Flaw field_count_packed(ReadWindow *window, Field field, size_t width, uint32_t *count);
// Extends an item of an unpacked list over those like it that follow in view, and returns how many they are.
uint32_t field_extend_run(const ReadWindow *window, Field *field, uint32_t limit);
