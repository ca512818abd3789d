// Records: one message at a time, framed here and decoded by protobuf-c.
//
// protobuf-c gets a record's own fields, without what it would read differently from C++ protobuf (unknown
// fields, groups, unknown enum values) and without long payloads. Messages inside the record are set aside
// as parts, to be read as records in turn. That gives each its offset, bounds the depth, and merges a split
// message by reading its parts one after the other.
#pragma once

#include "base/limits.h"
#include "wire/layout.h"
#include "wire/source.h"

// A bulk field of more bytes than this is not decoded.
enum { LONGEST_DECODED_BULK = 256 };

// A record up to this size is brought into view whole, so that reading its parts never goes back in the file.
enum { LONGEST_PREFETCH = 2 << 10 };

// A stretch of the file: a message, some bytes, or the fields of a list from its first to its last.
typedef struct Part {
  struct Part *next; // of the same field
  const Layout *layout;
  uint32_t offset; // of the tag
  uint32_t start, end;
  uint8_t depth;
  bool merges; // with the next ones, because the field is singular
} Part;

typedef struct {
  Part *first, *last;
  uint32_t count; // messages, items or bytes
  uint32_t size;  // of a bulk field in the file
} Occurrences;

// There is one for each depth, so a record and its decoded message last until a sibling is opened.
typedef struct {
  struct Decoder *decoder;
  const Part *part; // the one being framed
  uint32_t at;
  uint32_t present; // a bit for each entry of `fields` that is in use
  uint32_t unread;  // a bit for each field with messages that nobody has asked for
  Arena scratch;
  ProtobufCAllocator allocator;
  VECTOR(unsigned char) own_fields;
  Occurrences fields[FIELD_NUMBERS];
} Record;

// Start one with (Decoder){.source = source, .arena = {.heap = heap}, .model_end = size}.
typedef struct Decoder {
  Source *source;
  Arena arena;
  Flaw flaw; // the first one; it stops all reading
  uint32_t flaw_offset;
  uint32_t model_end; // before any terminator
  Record *records[LIMIT_NESTING + 1];
} Decoder;

void decoder_free(Decoder *decoder);

// NULL after a flaw, and when memory runs out.
Record *record_open(Decoder *decoder, const Part *part);
uint32_t record_advance_slowly(Record *record, uint32_t streamed, Part *part);

// The message in a field of the record, whose tag is at `offset`.
static inline Part record_part_of(const Record *record, Field field, uint32_t offset) {
  const Layout *layout = record->part->layout;
  return (Part){.layout = layout->messages[field_number(field)],
                .offset = offset,
                .start = field.start,
                .end = field.end,
                .depth = (uint8_t)(record->part->depth + 1),
                .merges = layout->fields[field_number(field)]->label != PROTOBUF_C_LABEL_REPEATED};
}

// Frames up to the next message of a repeated field in the `streamed` mask, and returns that field's number
// with the message in `part`. Returns 0 at the end, and after a flaw.
static inline uint32_t record_advance(Record *record, uint32_t streamed, Part *part) {
  Field field;
  if (record->decoder->flaw ||
      !field_frame_quickly(&record->decoder->source->window, record->at, record->part->end, &field) ||
      field_wire_type(field) != WIRE_LENGTH || !(streamed & field_bit(field_number(field))))
    return record_advance_slowly(record, streamed, part);
  *part = record_part_of(record, field, record->at);
  record->at = field.end;
  return field_number(field);
}

// How many messages of each of two repeated fields an open record has ahead of it, up to its first flaw. Only
// those count that start before the offset `limit`.
void record_count_ahead(const Record *record, const uint32_t numbers[2], uint32_t limit, size_t counts[2]);
// Opens a record and frames all of it. NULL after a flaw.
Record *record_frame(Decoder *decoder, const Part *part);
// The framed record's protobuf-c struct, without inner messages. NULL for NULL, and after a flaw.
const void *record_decode(Record *record);
// Opens and decodes a part that is in view, and that the caller has found to hold only short strings of
// ROLE_VALUE. It needs no framing and no closing.
const void *record_decode_strings(Decoder *decoder, const Part *part);

// For bytes that do not say what they said when they were first read. That fails the source, not the model.
void record_fail_as_changed(Record *record);

// Looks for flaws in a message that is not kept.
void record_validate(Decoder *decoder, const Part *part);
void record_validate_unread(Record *record);

// Every record with inner messages must be closed, since a flaw counts even where nobody looks.
static inline void record_close(Record *record) {
  if (record->unread)
    record_validate_unread(record);
}

// For message and bulk fields.
static inline bool record_has(const Record *record, uint32_t number) {
  return record->present & field_bit(number);
}

static inline uint32_t record_count(const Record *record, uint32_t number) {
  return record_has(record, number) ? record->fields[number].count : 0;
}

// The field's first part, or NULL. The caller now has to read or validate them all.
static inline const Part *record_take(Record *record, uint32_t number) {
  record->unread &= ~field_bit(number);
  return record_has(record, number) ? record->fields[number].first : NULL;
}

// The next message of the same field, or NULL.
static inline const Part *part_sibling(const Part *part) {
  return part->merges ? NULL : part->next;
}
