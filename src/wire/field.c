#include "wire/field.h"

#include "base/limits.h"

enum { LONGEST_LENGTH = 5 };

// The bytes of a field's tag and length, or of its tag and varint, from `offset` on.
typedef struct {
  const unsigned char *bytes;
  size_t size;
  uint32_t offset;
} FieldHead;

static Flaw take_varint(FieldHead *head, size_t longest, uint64_t *value) {
  size_t size = varint_read(head->bytes, head->size < longest ? head->size : longest, value);
  if (!size)
    return head->size < longest ? FLAW_OVERRUN : FLAW_LONG_VARINT;
  *head = (FieldHead){head->bytes + size, head->size - size, head->offset + (uint32_t)size};
  return FLAW_NONE;
}

static Flaw frame_group(ReadWindow *window, uint32_t limit, int depth, Field *group) {
  if (depth > LIMIT_NESTING)
    return FLAW_TOO_DEEP;
  Field member = {.end = group->start};
  while (member.end < limit) {
    Flaw flaw = field_frame(window, member.end, limit, depth, &member);
    if (flaw == FLAW_TERMINATOR && member.tag == tag_of(field_number(*group), WIRE_END_GROUP)) {
      group->end = member.after_tag;
      return FLAW_NONE;
    }
    if (flaw)
      return flaw == FLAW_TERMINATOR ? FLAW_UNBALANCED_GROUP : flaw;
  }
  return FLAW_UNBALANCED_GROUP;
}

// Finds where the value starts, and its size.
static Flaw measure_value(FieldHead head, Field *field, uint64_t *size) {
  Flaw flaw = FLAW_NONE;
  switch (field_wire_type(*field)) {
  case WIRE_VARINT:
    flaw = take_varint(&head, LONGEST_VARINT, size);
    *size = head.offset - field->start;
    return flaw;
  case WIRE_LENGTH:
    flaw = take_varint(&head, LONGEST_LENGTH, size);
    field->start = head.offset;
    return !flaw && *size > LIMIT_MODEL_BYTES ? FLAW_HUGE_LENGTH : flaw;
  case WIRE_FIXED32:
    *size = 4;
    return FLAW_NONE;
  case WIRE_FIXED64:
    *size = 8;
    return FLAW_NONE;
  default:
    return FLAW_WIRE_TYPE;
  }
}

Flaw field_frame(ReadWindow *window, uint32_t offset, uint32_t limit, int depth, Field *field) {
  *field = (Field){.end = limit + 1};
  size_t head_size = limit - offset < LONGEST_FIELD_HEAD ? limit - offset : LONGEST_FIELD_HEAD;
  FieldHead head = {window_at(window, offset, head_size), head_size, offset};
  if (!head.bytes)
    return FLAW_UNREADABLE;

  uint64_t tag = 0;
  Flaw flaw = take_varint(&head, LONGEST_TAG, &tag);
  if (flaw)
    return flaw;
  field->tag = (uint32_t)tag;
  field->after_tag = field->start = head.offset;
  if (!field->tag || field_wire_type(*field) == WIRE_END_GROUP)
    return FLAW_TERMINATOR;
  if (!field_number(*field))
    return FLAW_FIELD_ZERO;
  if (field_wire_type(*field) == WIRE_GROUP)
    return frame_group(window, limit, depth + 1, field);

  uint64_t size = 0;
  flaw = measure_value(head, field, &size);
  if (flaw)
    return flaw;
  field->end = field->start + (uint32_t)size;
  return field->end > limit ? FLAW_OVERRUN : FLAW_NONE;
}

uint64_t field_varint(ReadWindow *window, Field field) {
  uint64_t value = 0;
  const unsigned char *bytes = window_at(window, field.start, field.end - field.start);
  if (bytes)
    (void)varint_read(bytes, field.end - field.start, &value);
  return value;
}

// Counts the bytes that end a varint. `open` is how many bytes the unfinished varint has so far.
static bool count_varints(const unsigned char *bytes, size_t size, uint32_t *count, size_t *open) {
  static const uint64_t high_bits = 0x8080808080808080U, low_bits = 0x0101010101010101U;
  size_t at = 0, run = *open;
  uint32_t sum = *count;
  for (; at + 8 <= size; at += 8) {
    uint64_t ends = ~little_endian(bytes + at, 8) & high_bits;
    run += ends ? (size_t)__builtin_ctzll(ends) / 8 : 8;
    if (run >= LONGEST_VARINT)
      return false;
    run = ends ? (size_t)__builtin_clzll(ends) / 8 : run;
    sum += (uint32_t)((ends >> 7) * low_bits >> 56);
  }
  for (; at < size; at++) {
    sum += bytes[at] < 0x80;
    run = bytes[at] < 0x80 ? 0 : run + 1;
    if (run >= LONGEST_VARINT)
      return false;
  }
  *count = sum;
  *open = run;
  return true;
}

Flaw field_count_packed(ReadWindow *window, Field field, size_t width, uint32_t *count) {
  if (width) {
    *count = (uint32_t)((field.end - field.start) / width);
    return (field.end - field.start) % width ? FLAW_RAGGED_LIST : FLAW_NONE;
  }
  *count = 0;
  size_t open = 0;
  for (uint32_t at = field.start; at < field.end;) {
    const unsigned char *bytes = window_at(window, at, 1);
    if (!bytes)
      return FLAW_UNREADABLE;
    size_t size = window_visible(window, at, field.end);
    if (!count_varints(bytes, size, count, &open))
      return FLAW_LONG_VARINT;
    at += (uint32_t)size;
  }
  return open ? FLAW_RAGGED_LIST : FLAW_NONE;
}

// The size of a value with LONGEST_VARINT bytes in view, or 0 to leave it to field_frame().
static inline size_t item_size(const unsigned char *value, WireType type) {
  if (type == WIRE_LENGTH)
    return value[0] < 0x80 ? 1U + value[0] : 0;
  if (type != WIRE_VARINT)
    return type == WIRE_FIXED32 ? 4 : 8;
  for (size_t i = 0; i < LONGEST_VARINT; i++)
    if (value[i] < 0x80)
      return i + 1;
  return 0;
}

// Returns the size of the items that `bytes` starts with.
static inline size_t measure_run(const unsigned char *bytes, size_t visible, uint32_t tag, WireType type,
                                 uint32_t *count) {
  size_t at = 0;
  uint32_t items = 0;
  for (; at + LONGEST_VARINT < visible && bytes[at] == tag; items++) {
    size_t size = item_size(bytes + at + 1, type);
    if (!size || (type == WIRE_LENGTH && at + 1 + size > visible))
      break;
    at += 1 + size;
  }
  *count = items;
  return at;
}

uint32_t field_extend_run(const ReadWindow *window, Field *field, uint32_t limit) {
  if (field->tag >= 0x80 || field->end < window->start || field->end >= window->end)
    return 0;
  const unsigned char *bytes = window->bytes + (field->end - window->start);
  size_t visible = window_visible(window, field->end, limit);
  uint32_t count = 0;
  // Each call becomes a loop for its own type.
  switch (field_wire_type(*field)) {
  case WIRE_VARINT:
    field->end += (uint32_t)measure_run(bytes, visible, field->tag, WIRE_VARINT, &count);
    break;
  case WIRE_FIXED32:
    field->end += (uint32_t)measure_run(bytes, visible, field->tag, WIRE_FIXED32, &count);
    break;
  case WIRE_FIXED64:
    field->end += (uint32_t)measure_run(bytes, visible, field->tag, WIRE_FIXED64, &count);
    break;
  default:
    field->end += (uint32_t)measure_run(bytes, visible, field->tag, WIRE_LENGTH, &count);
  }
  return count;
}
