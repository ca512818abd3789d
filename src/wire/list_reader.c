#include "wire/list_reader.h"

#include "wire/field.h"
#include "wire/source.h"
#include "wire/stored_list.h"

// Rules read a dozen lists side by side, so each gets a smaller window than the loader's.
enum { LIST_WINDOW_BYTES = 32 << 10 };

struct ListReader {
  List list;
  size_t done; // items
  Source *source;
  Arena *scratch;
  ReadWindow window;
  const StoredList *stretch;
  uint32_t at;
  uint32_t values_end; // of the field that `at` is in; not above `at` between fields
  char *long_string;   // for one that does not fit the window
  size_t long_string_capacity;
};

size_t list_item_size(List list) {
  static const uint8_t sizes[] = {[LIST_BYTES] = 1,
                                  [LIST_INTEGERS] = sizeof(int64_t),
                                  [LIST_FLOATS] = sizeof(float),
                                  [LIST_DOUBLES] = sizeof(double),
                                  [LIST_STRINGS] = sizeof(Slice)};
  return sizes[list.kind];
}

static bool open_window(ListReader *reader) {
  const StoredList *last = reader->stretch;
  while (last->next)
    last = last->next;
  size_t span = last->end - reader->at, capacity = span < LIST_WINDOW_BYTES ? span : LIST_WINDOW_BYTES;
  unsigned char *storage = arena_allocate(reader->scratch, reader->source->buffer ? 0 : capacity);
  reader->window = window_over(reader->source, last->end, storage, capacity);
  return storage;
}

ListReader *list_open(const Model *model, List list, Arena *scratch) {
  ListReader *reader = ARENA_NEW(scratch, ListReader, 1);
  if (!reader)
    return NULL;
  reader->list = list;
  if (!list.is_stored)
    return reader;
  reader->source = model->source;
  reader->scratch = scratch;
  reader->stretch = list.stored;
  reader->at = list.stored->start;
  return list.kind == LIST_BYTES || open_window(reader) ? reader : NULL;
}

// The loader has framed these bytes, so they can only be wrong if the file has changed since.
static bool fail(ListReader *reader) {
  if (!reader->scratch->heap->exhausted)
    source_fail(reader->source, SOURCE_CHANGED);
  return false;
}

static WireType item_wire_type(ListKind kind) {
  static const WireType types[] = {[LIST_INTEGERS] = WIRE_VARINT,
                                   [LIST_FLOATS] = WIRE_FIXED32,
                                   [LIST_DOUBLES] = WIRE_FIXED64,
                                   [LIST_STRINGS] = WIRE_LENGTH};
  return types[kind];
}

// Moves to the value of the list's next field, packed or not.
static bool enter_next_field(ListReader *reader) {
  uint32_t number = reader->stretch->field_number;
  uint32_t item_tag = tag_of(number, item_wire_type(reader->list.kind));
  for (;;) {
    if (reader->at >= reader->stretch->end) {
      if (!reader->stretch->next)
        return fail(reader);
      reader->stretch = reader->stretch->next;
      reader->at = reader->stretch->start;
    }
    Field field;
    if (!field_frame_quickly(&reader->window, reader->at, reader->stretch->end, &field) &&
        field_frame(&reader->window, reader->at, reader->stretch->end, 0, &field))
      return fail(reader);
    if (field.tag == item_tag || field.tag == tag_of(number, WIRE_LENGTH)) {
      reader->at = field.start;
      reader->values_end = field.end;
      return true;
    }
    reader->at = field.end;
  }
}

// Reads one number from at most `visible` bytes into items[index], and returns its size or 0.
static inline size_t read_number(ListKind kind, const unsigned char *bytes, size_t visible, void *items,
                                 size_t index) {
  if (kind == LIST_INTEGERS)
    return varint_read(bytes, visible < LONGEST_VARINT ? visible : LONGEST_VARINT, (uint64_t *)items + index);
  if (kind == LIST_FLOATS && visible >= sizeof(float)) {
    uint32_t bits = (uint32_t)little_endian(bytes, sizeof bits);
    memcpy((float *)items + index, &bits, sizeof bits);
    return sizeof bits;
  }
  if (kind == LIST_DOUBLES && visible >= sizeof(double)) {
    uint64_t bits = little_endian(bytes, sizeof bits);
    memcpy((double *)items + index, &bits, sizeof bits);
    return sizeof bits;
  }
  return 0;
}

// Reads what is in view of the current field, and of any unpacked items that follow it. Returns the new
// count.
static inline size_t read_visible(ListReader *reader, ListKind kind, void *items, size_t count, size_t most) {
  size_t left = reader->values_end - reader->at, at = 0, size = 0;
  const unsigned char *bytes =
      window_at(&reader->window, reader->at, left < LONGEST_VARINT ? left : LONGEST_VARINT);
  if (!bytes)
    return count;
  size_t visible = window_visible(&reader->window, reader->at, reader->values_end);
  for (; count < most && (size = read_number(kind, bytes + at, visible - at, items, count)); count++)
    at += size;

  // The fields that hold lists all have tags of one byte.
  uint32_t tag = tag_of(reader->stretch->field_number, item_wire_type(kind));
  visible = at == left ? window_visible(&reader->window, reader->at, reader->stretch->end) : 0;
  for (; count < most && at + LONGEST_VARINT < visible && bytes[at] == tag &&
         (size = read_number(kind, bytes + at + 1, LONGEST_VARINT, items, count));
       count++)
    at += 1 + size;
  reader->at += (uint32_t)at;
  return count;
}

static inline size_t read_numbers(ListReader *reader, ListKind kind, void *items, size_t most) {
  size_t count = 0;
  while (count < most) {
    while (reader->at >= reader->values_end)
      if (!enter_next_field(reader))
        return count;
    size_t before = count;
    count = read_visible(reader, kind, items, count, most);
    if (count == before) {
      fail(reader);
      break;
    }
  }
  return count;
}

static size_t read_integers(ListReader *reader, int64_t *integers, size_t most) {
  size_t count = read_numbers(reader, LIST_INTEGERS, integers, most);
  for (size_t i = 0; reader->stretch->is_int32 && i < count; i++)
    integers[i] = (int32_t)integers[i];
  return count;
}

static size_t read_stored(ListReader *reader, void *items, size_t most) {
  switch (reader->list.kind) {
  case LIST_BYTES:
    return source_read(reader->source, reader->at + (int64_t)reader->done, items, most) ? most : 0;
  case LIST_INTEGERS:
    return read_integers(reader, items, most);
  case LIST_FLOATS:
    return read_numbers(reader, LIST_FLOATS, items, most);
  case LIST_DOUBLES:
    return read_numbers(reader, LIST_DOUBLES, items, most);
  default:
    return 0;
  }
}

size_t list_read(ListReader *reader, void *items, size_t most) {
  size_t left = reader ? reader->list.count - reader->done : 0, count = most < left ? most : left;
  if (!count)
    return 0;
  size_t size = list_item_size(reader->list);
  if (reader->list.is_stored)
    count = read_stored(reader, items, count);
  else
    memcpy(items, (const char *)reader->list.items + reader->done * size, count * size);
  reader->done += count;
  return count;
}

static const char *read_long_string(ListReader *reader, size_t length) {
  if (length > reader->long_string_capacity) {
    size_t doubled = reader->long_string_capacity * 2, capacity = length > doubled ? length : doubled;
    char *storage = arena_allocate(reader->scratch, capacity);
    if (!storage)
      return NULL;
    reader->long_string = storage;
    reader->long_string_capacity = capacity;
  }
  return source_read(reader->source, reader->at, reader->long_string, length) ? reader->long_string : NULL;
}

// For what nearly all strings are: short, in view, and right after the one before.
static inline bool read_next_short_string(ListReader *reader, Slice *string) {
  const ReadWindow *window = &reader->window;
  int64_t start = (int64_t)reader->at + 2;
  if (reader->at < window->start || start > window->end)
    return false;
  const unsigned char *bytes = window->bytes + (reader->at - window->start);
  int64_t end = start + bytes[1];
  if (bytes[0] != tag_of(reader->stretch->field_number, WIRE_LENGTH) || bytes[1] >= 0x80 ||
      end > window->end || end > reader->stretch->end)
    return false;
  *string = (Slice){(const char *)bytes + 2, bytes[1]};
  reader->at = (uint32_t)end;
  reader->done++;
  return true;
}

// Inlining this would make every short string pay for its registers.
__attribute__((noinline)) static bool read_any_string(ListReader *reader, Slice *string) {
  if (!enter_next_field(reader))
    return false;
  size_t length = reader->values_end - reader->at;
  const char *data = (const char *)window_at(&reader->window, reader->at, length);
  if (!data)
    data = read_long_string(reader, length);
  if (!data)
    return false;
  *string = (Slice){data, length};
  reader->at = reader->values_end;
  reader->done++;
  return true;
}

bool list_read_string(ListReader *reader, Slice *string) {
  if (!reader || reader->list.kind != LIST_STRINGS || reader->done == reader->list.count)
    return false;
  if (reader->list.is_stored)
    return read_next_short_string(reader, string) || read_any_string(reader, string);
  *string = ((const Slice *)reader->list.items)[reader->done++];
  return true;
}

static bool read_all_strings(ListReader *reader, Slice *strings, Arena *arena) {
  for (size_t i = 0; i < reader->list.count; i++) {
    if (!list_read_string(reader, &strings[i]))
      return false;
    strings[i].data = arena_string(arena, strings[i]);
    if (!strings[i].data)
      return false;
  }
  return true;
}

const void *list_items(const Model *model, List list, Arena *arena) {
  static const Slice nothing = {0};
  if (!list.is_stored)
    return list.count ? list.items : &nothing;
  if (list.kind == LIST_BYTES) {
    Slice bytes = list_bytes(model, list, arena);
    return bytes.length ? bytes.data : NULL;
  }
  void *items = arena_array(arena, list.count, list_item_size(list));
  ListReader *reader = items ? list_open(model, list, arena) : NULL;
  if (!reader)
    return NULL;
  bool is_complete = list.kind == LIST_STRINGS ? read_all_strings(reader, items, arena)
                                               : list_read(reader, items, list.count) == list.count;
  return is_complete ? items : NULL;
}

Slice list_bytes(const Model *model, List list, Arena *arena) {
  size_t length = list.count;
  if (!length || list.kind != LIST_BYTES)
    return slice_of("");
  if (!list.is_stored)
    return (Slice){list.items, length};
  char *bytes = arena_allocate(arena, length + 1);
  if (!bytes || !source_read(model->source, list.stored->start, bytes, length))
    return slice_of("");
  bytes[length] = '\0';
  return (Slice){bytes, length};
}
