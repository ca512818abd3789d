#include "wire/loader.h"

#include "wire/list_reader.h"
#include "wire/stored_list.h"

void *load_items(Loader *loader, Record *record, uint32_t number, LoadItem load_item, size_t size,
                 size_t *count) {
  *count = 0;
  char *items =
      record_has(record, number) ? arena_array(loader->arena, record_count(record, number), size) : NULL;
  if (!items)
    return NULL;
  for (const Part *part = record_take(record, number); part; part = part_sibling(part))
    load_item(loader, part, items + size * (*count)++);
  return items;
}

void *load_optional(Loader *loader, Record *record, uint32_t number, LoadItem load_item, size_t size) {
  size_t count;
  return load_items(loader, record, number, load_item, size, &count);
}

void load_or_copy(Loader *loader, const Part *part, LoadItem decode, void *item, size_t size) {
  Repeat *repeat = repeats_find(&loader->repeats, &loader->decoder, part);
  if (repeat && repeat->loaded) {
    memcpy(item, repeat->loaded, size);
    return;
  }
  decode(loader, part, item);
  if (!loader->decoder.flaw)
    repeats_remember(repeat, part, item);
}

static ListKind list_kind(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES:
    return field->label == PROTOBUF_C_LABEL_REPEATED ? LIST_STRINGS : LIST_BYTES;
  case PROTOBUF_C_TYPE_FLOAT:
    return LIST_FLOATS;
  case PROTOBUF_C_TYPE_DOUBLE:
    return LIST_DOUBLES;
  default:
    return LIST_INTEGERS;
  }
}

static const StoredList *store(Arena *arena, const Part *part, const ProtobufCFieldDescriptor *field) {
  const StoredList *first = NULL, **link = &first;
  for (; part; part = part->next) {
    StoredList *stretch = arena_allocate(arena, sizeof *stretch);
    if (!stretch)
      return NULL;
    *stretch = (StoredList){.start = part->start,
                            .end = part->end,
                            .field_number = (uint8_t)field->id,
                            .is_int32 = field->type == PROTOBUF_C_TYPE_INT32};
    *link = stretch;
    link = &stretch->next;
  }
  return first;
}

static const Slice *copy_strings(Arena *arena, const ProtobufCBinaryData *strings, size_t count) {
  Slice *slices = ARENA_NEW(arena, Slice, count);
  for (size_t i = 0; slices && i < count; i++)
    slices[i] =
        (Slice){arena_string(arena, (Slice){(const char *)strings[i].data, strings[i].len}), strings[i].len};
  return slices;
}

static const int64_t *widen(Arena *arena, const int32_t *narrow, size_t count) {
  int64_t *wide = ARENA_NEW(arena, int64_t, count);
  for (size_t i = 0; wide && i < count; i++)
    wide[i] = narrow[i];
  return wide;
}

static const void *copy_items(Arena *arena, const ProtobufCFieldDescriptor *field, const void *items,
                              List list) {
  if (list.kind == LIST_BYTES)
    return arena_string(arena, (Slice){items, list.count});
  if (list.kind == LIST_STRINGS)
    return copy_strings(arena, items, list.count);
  if (field->type == PROTOBUF_C_TYPE_INT32)
    return widen(arena, items, list.count);
  return arena_copy(arena, items, list.count, list_item_size(list));
}

List load_list(Loader *loader, const Record *record, uint32_t number, const void *decoded, size_t longest) {
  const ProtobufCFieldDescriptor *field = record->part->layout->fields[number];
  List list = {.count = record_count(record, number), .kind = (uint8_t)list_kind(field)};
  if (!list.count)
    return list;
  list.is_stored = record->fields[number].size > longest;
  if (list.is_stored)
    list.stored = store(loader->arena, record->fields[number].first, field);
  else
    list.items = copy_items(loader->arena, field, decoded, list);
  return list;
}
