// Doc strings, metadata, and other pairs of a key and a value.
#include "wire/loader.h"
#include "wire/stored_list.h"

// Longer text takes more memory than saying where it is, and few rules read it.
enum { LONGEST_KEPT_NOTE = sizeof(StoredList) };

static Entry decode_entry(Loader *loader, const Part *part) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__StringStringEntryProto *proto = record_decode(record);
  if (!proto)
    return (Entry){0};
  return (Entry){load_name(loader, proto->key), load_list(loader, record, FIELD_STRING_STRING_ENTRY_VALUE,
                                                          proto->value.data, LONGEST_KEPT_NOTE)};
}

// Whether the entry ends with its value, after one other field.
static bool find_value(const ReadWindow *window, const Part *part, uint32_t *offset, Field *value) {
  Field key;
  if (!field_frame_quickly(window, part->start, part->end, &key))
    return false;
  *offset = key.end;
  return field_frame_quickly(window, key.end, part->end, value) && value->end == part->end &&
         value->tag == tag_of(FIELD_STRING_STRING_ENTRY_VALUE, WIRE_LENGTH);
}

static Entry entry_of(Loader *loader, const Part *part) {
  Repeat *repeat = repeats_find(&loader->entries, &loader->decoder, part);
  if (repeat && repeat->loaded)
    return *(const Entry *)repeat->loaded;
  Entry entry = decode_entry(loader, part);
  if (repeat)
    repeats_remember(repeat, part, arena_copy(loader->arena, &entry, 1, sizeof entry));
  return entry;
}

// PyTorch's newer exporter gives each node the same few keys, with long values. Those stay in the file, and
// what comes before them is a repeat.
static void load_entry(Loader *loader, const Part *part, void *item) {
  Entry *entry = item;
  const Source *source = loader->decoder.source;
  Part start = *part;
  Field value;
  if (source->decodes_repeats || !find_value(&source->window, part, &start.end, &value) ||
      value.end - value.start <= LONGEST_KEPT_NOTE) {
    *entry = entry_of(loader, part);
    return;
  }
  StoredList *stored = arena_allocate(loader->arena, sizeof *stored);
  if (!stored)
    return;
  *stored =
      (StoredList){.start = value.start, .end = value.end, .field_number = FIELD_STRING_STRING_ENTRY_VALUE};
  *entry =
      (Entry){entry_of(loader, &start).key,
              {.stored = stored, .count = value.end - value.start, .kind = LIST_BYTES, .is_stored = true}};
}

const Notes *load_notes(Loader *loader, Record *record, uint32_t doc_number, ProtobufCBinaryData doc,
                        uint32_t metadata_number) {
  if (!record_count(record, doc_number) && !record_has(record, metadata_number))
    return NULL;
  Notes *notes = ARENA_NEW(loader->arena, Notes, 1);
  if (!notes)
    return NULL;
  notes->doc = load_list(loader, record, doc_number, doc.data, LONGEST_KEPT_NOTE);
  LOAD_ARRAY(loader, record, metadata_number, load_entry, notes->metadata);
  return notes;
}

static void decode_name_pair(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__StringStringEntryProto *proto = record_decode(record);
  if (!proto)
    return;
  ProtobufCBinaryData value = proto->value;
  size_t size = record_count(record, FIELD_STRING_STRING_ENTRY_VALUE);
  if (size > LONGEST_DECODED_BULK) {
    uint32_t start = record_take(record, FIELD_STRING_STRING_ENTRY_VALUE)->start;
    value = (ProtobufCBinaryData){size, arena_allocate(&record->scratch, size)};
    if (!value.data || !source_read(loader->decoder.source, start, value.data, size))
      return;
  }
  *(NamePair *)item = (NamePair){load_name(loader, proto->key), load_name(loader, value)};
}

// The tensors of one file of external data repeat its location, and often their length.
void load_name_pair(Loader *loader, const Part *part, void *item) {
  load_or_copy(loader, part, decode_name_pair, item, sizeof(NamePair));
}
