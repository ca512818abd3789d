#include "wire/record.h"

static bool fail(Decoder *decoder, Flaw flaw, uint32_t offset) {
  if (!decoder->flaw) {
    decoder->flaw = flaw;
    decoder->flaw_offset = offset;
  }
  return false;
}

static bool give_up(Decoder *decoder) {
  return fail(decoder, FLAW_UNREADABLE, 0);
}

static void *allocate_scratch(void *arena, size_t size) {
  return arena_allocate(arena, size);
}

static void keep_scratch(void *arena, void *memory) {
  (void)arena;
  (void)memory;
}

static Record *new_record(Decoder *decoder) {
  Record *record = ARENA_NEW(&decoder->arena, Record, 1);
  if (!record)
    return NULL;
  record->decoder = decoder;
  record->scratch.heap = decoder->arena.heap;
  record->allocator = (ProtobufCAllocator){allocate_scratch, keep_scratch, &record->scratch};
  return record;
}

void decoder_free(Decoder *decoder) {
  for (size_t depth = 0; depth < COUNT_OF(decoder->records) && decoder->records[depth]; depth++)
    arena_free(&decoder->records[depth]->scratch);
  arena_free(&decoder->arena);
}

Record *record_open(Decoder *decoder, const Part *part) {
  if (part->depth > LIMIT_NESTING)
    fail(decoder, FLAW_TOO_DEEP, part->offset);
  if (decoder->flaw)
    return NULL;
  if (!decoder->records[part->depth])
    decoder->records[part->depth] = new_record(decoder);
  Record *record = decoder->records[part->depth];
  if (!record) {
    give_up(decoder);
    return NULL;
  }
  arena_reset(&record->scratch);
  record->part = part;
  record->at = part->start;
  record->present = record->unread = 0;
  record->own_fields.count = 0;
  if (part->end - part->start <= LONGEST_PREFETCH)
    (void)window_at(&decoder->source->window, part->start, part->end - part->start);
  return record;
}

// Sets bytes of the file aside for protobuf-c.
static inline bool pass_on(Record *record, uint32_t start, uint32_t end) {
  size_t size = end - start, count = record->own_fields.count;
  if (!size)
    return true;
  if (!VECTOR_RESERVE(&record->decoder->arena, record->own_fields, count + size) ||
      !source_read(record->decoder->source, start, record->own_fields.at + count, size))
    return give_up(record->decoder);
  record->own_fields.count += size;
  return true;
}

// protobuf-c keeps bits of an overlong tag that C++ drops, so it gets the short spelling.
static bool pass_on_tag(Record *record, uint32_t tag) {
  Arena *arena = &record->decoder->arena;
  return (VECTOR_PUSH(arena, record->own_fields, (unsigned char)tag) &&
          (tag < 0x80 || VECTOR_PUSH(arena, record->own_fields, 1))) ||
         give_up(record->decoder);
}

static inline Occurrences *occurrences(Record *record, uint32_t number) {
  if (!record_has(record, number))
    record->fields[number] = (Occurrences){0};
  record->present |= field_bit(number);
  return &record->fields[number];
}

static inline void append_part(Record *record, Occurrences *field, Part part) {
  Part *copy = arena_allocate(&record->scratch, sizeof *copy);
  if (!copy) {
    give_up(record->decoder);
    return;
  }
  *copy = part;
  *(field->last ? &field->last->next : &field->first) = copy;
  field->last = copy;
}

static inline void note_message(Record *record, Field field, uint32_t offset) {
  Occurrences *messages = occurrences(record, field_number(field));
  Part part = record_part_of(record, field, offset);
  messages->count = part.merges ? 1 : messages->count + 1;
  append_part(record, messages, part);
  record->unread |= field_bit(field_number(field));
}

// These return whether protobuf-c is to get the field.

static inline bool note_bytes(Record *record, Field field) {
  Occurrences *bytes = occurrences(record, field_number(field));
  Part part = {.start = field.start, .end = field.end};
  if (bytes->last)
    *bytes->last = part;
  else
    append_part(record, bytes, part);
  bytes->count = bytes->size = field.end - field.start;
  return bytes->size <= LONGEST_DECODED_BULK;
}

static bool note_items(Record *record, Field field, uint32_t offset, uint32_t count) {
  Occurrences *items = occurrences(record, field_number(field));
  if (items->last && items->last->start >= record->part->start)
    items->last->end = field.end;
  else
    append_part(record, items, (Part){.start = offset, .end = field.end});
  items->count += count;
  items->size += field.end - offset;
  return items->size <= LONGEST_DECODED_BULK;
}

static bool count_packed(Record *record, Field field, uint32_t offset, uint32_t *count) {
  size_t width = layout_item_width(record->part->layout, field_number(field));
  Flaw flaw = field_count_packed(&record->decoder->source->window, field, width, count);
  return !flaw || fail(record->decoder, flaw, offset);
}

static bool is_known_enum(const Record *record, Field field) {
  const ProtobufCEnumDescriptor *values = record->part->layout->fields[field_number(field)]->descriptor;
  int32_t value = (int32_t)field_varint(&record->decoder->source->window, field);
  return value >= 0 && protobuf_c_enum_descriptor_get_value(values, value);
}

static inline bool note_field(Record *record, Role role, Field *field, uint32_t offset) {
  uint32_t count = 0;
  switch (role) {
  case ROLE_VALUE:
    return true;
  case ROLE_ENUM:
    return is_known_enum(record, *field);
  case ROLE_PACKED:
    return count_packed(record, *field, offset, &count);
  case ROLE_MESSAGE:
    note_message(record, *field, offset);
    return false;
  case ROLE_BULK_BYTES:
    return note_bytes(record, *field);
  case ROLE_BULK_ITEM:
    count = 1 + field_extend_run(&record->decoder->source->window, field, record->part->end);
    return note_items(record, *field, offset, count);
  case ROLE_BULK_PACKED:
    return count_packed(record, *field, offset, &count) && note_items(record, *field, offset, count);
  default:
    return false;
  }
}

// False at a flaw, and at a terminator of the model itself, where C++ protobuf stops and is content.
static bool frame_field(const Record *record, uint32_t offset, Field *field) {
  Decoder *decoder = record->decoder;
  Flaw flaw = field_frame(&decoder->source->window, offset, record->part->end, record->part->depth, field);
  if (flaw == FLAW_TERMINATOR && !record->part->depth)
    decoder->model_end = offset;
  else if (flaw)
    fail(decoder, flaw, offset);
  return !flaw;
}

// Passes over the short strings that most records consist of, and returns where they end.
static inline uint32_t skip_short_strings(const ReadWindow *window, const Layout *layout, uint32_t offset,
                                          uint32_t limit) {
  if (offset < window->start || limit > window->end)
    return offset;
  const unsigned char *bytes = window->bytes + (offset - window->start);
  size_t at = 0, size = limit - offset;
  while (at + 2 <= size && (bytes[at] & 0x87) == WIRE_LENGTH && layout->roles[bytes[at]] == ROLE_VALUE &&
         bytes[at + 1] < 0x80 && at + 2 + bytes[at + 1] <= size)
    at += 2U + bytes[at + 1];
  return offset + (uint32_t)at;
}

static uint32_t advance_in_part(Record *record, uint32_t streamed, Part *part) {
  const ReadWindow *window = &record->decoder->source->window;
  const Layout *layout = record->part->layout;
  uint32_t at = record->at, end = record->part->end;
  uint32_t run = at; // where the fields start that have yet to be passed on
  while ((at = skip_short_strings(window, layout, at, end)) < end) {
    Field field;
    if (!field_frame_quickly(window, at, end, &field) && !frame_field(record, at, &field))
      break;
    Role role = layout_role(layout, field);
    if (role == ROLE_MESSAGE && streamed & field_bit(field_number(field))) {
      *part = record_part_of(record, field, at);
      record->at = field.end;
      return pass_on(record, run, at) ? field_number(field) : 0;
    }
    if (!note_field(record, role, &field, at)) {
      pass_on(record, run, at);
      run = field.end;
    } else if (field.after_tag - at == LONGEST_TAG) {
      pass_on(record, run, at);
      pass_on_tag(record, field.tag);
      run = field.after_tag;
    }
    at = field.end;
  }
  pass_on(record, run, at);
  record->at = end;
  return 0;
}

uint32_t record_advance_slowly(Record *record, uint32_t streamed, Part *part) {
  while (!record->decoder->flaw) {
    uint32_t number = advance_in_part(record, streamed, part);
    if (number || !record->part->merges || !record->part->next)
      return number;
    record->part = record->part->next;
    record->at = record->part->start;
  }
  return 0;
}

void record_count_ahead(const Record *record, const uint32_t numbers[2], uint32_t limit, size_t counts[2]) {
  ReadWindow *window = &record->decoder->source->window;
  const uint32_t tags[] = {tag_of(numbers[0], WIRE_LENGTH), tag_of(numbers[1], WIRE_LENGTH)};
  counts[0] = counts[1] = 0;
  for (const Part *part = record->part; part; part = part->merges ? part->next : NULL) {
    Field field;
    uint32_t end = part->end < limit ? part->end : limit;
    for (uint32_t at = part == record->part ? record->at : part->start; at < end; at = field.end) {
      if (!field_frame_quickly(window, at, part->end, &field) &&
          field_frame(window, at, part->end, part->depth, &field))
        return;
      counts[0] += field.tag == tags[0];
      counts[1] += field.tag == tags[1];
    }
  }
}

Record *record_frame(Decoder *decoder, const Part *part) {
  Record *record = record_open(decoder, part);
  Part unused;
  if (record)
    (void)record_advance_slowly(record, 0, &unused);
  return decoder->flaw ? NULL : record;
}

static const void *unpack(Record *record, const unsigned char *bytes, size_t size) {
  const void *message =
      protobuf_c_message_unpack(record->part->layout->descriptor, &record->allocator, size, bytes);
  // Framing has vetted these bytes. Unless memory ran out, they changed between two reads.
  if (!message)
    record_fail_as_changed(record);
  return message;
}

const void *record_decode(Record *record) {
  return record && !record->decoder->flaw ? unpack(record, record->own_fields.at, record->own_fields.count)
                                          : NULL;
}

const void *record_decode_strings(Decoder *decoder, const Part *part) {
  Record *record = record_open(decoder, part);
  size_t size = part->end - part->start;
  const unsigned char *bytes = record ? window_at(&decoder->source->window, part->start, size) : NULL;
  if (!bytes)
    give_up(decoder);
  return bytes ? unpack(record, bytes, size) : NULL;
}

void record_fail_as_changed(Record *record) {
  Decoder *decoder = record->decoder;
  if (!decoder->arena.heap->exhausted)
    source_fail(decoder->source, SOURCE_CHANGED);
  give_up(decoder);
}

void record_validate(Decoder *decoder, const Part *part) {
  Record *record = record_frame(decoder, part);
  if (record)
    record_close(record);
}

void record_validate_unread(Record *record) {
  while (record->unread) {
    uint32_t number = (uint32_t)__builtin_ctz(record->unread);
    for (const Part *part = record_take(record, number); part; part = part_sibling(part))
      record_validate(record->decoder, part);
  }
}
