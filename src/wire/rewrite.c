// Applies edits. Only the messages on the way to one are framed.
#include "wire/edit.h"

#include "wire/layout.h"

typedef struct {
  const Patchwork *before;
  Source source; // over `before`
  Patchwork after;
  Arena *arena, scratch;
} Rewriter;

// A field as it occurs in the file.
typedef struct {
  uint32_t number;     // 0 if it is unknown
  uint32_t index;      // in a repeated field
  uint32_t offset;     // of its tag
  uint32_t start, end; // of its value
} FileField;

typedef VECTOR(FileField) FileFields;

// A message that is being rewritten.
typedef struct {
  const Edit *edit;
  FileFields members;
  FileFields ordered; // the items of the field that is reordered
  uint32_t counts[FIELD_NUMBERS];
  uint32_t pending; // a bit for each field that is absent, and has yet to be added
} OpenMessage;

static void write_message(Rewriter *rewriter, const Edit *edit, FileFields parts);

static bool is_repeated(const Edit *message, uint32_t number) {
  return message->layout->fields[number]->label == PROTOBUF_C_LABEL_REPEATED;
}

static bool is_in_oneof(const Edit *message, uint32_t number) {
  return number && message->layout->fields[number]->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
}

static uint32_t number_of(const Edit *edit) {
  return edit->tag >> 3;
}

// Returns where its fields end, which for a model may be before some padding.
static uint32_t frame_part(Rewriter *rewriter, OpenMessage *message, FileField part) {
  uint32_t at = part.start;
  for (Field field; at < part.end; at = field.end) {
    Flaw flaw = field_frame(&rewriter->source.window, at, part.end, 0, &field);
    if (flaw && (flaw != FLAW_TERMINATOR || part.number))
      source_fail(rewriter->before->original, SOURCE_CHANGED);
    if (flaw)
      break;
    uint32_t number = layout_role(message->edit->layout, field) ? field_number(field) : 0;
    FileField member = {number, message->counts[number]++, at, field.start, field.end};
    (void)VECTOR_PUSH(&rewriter->scratch, message->members, member);
    if (message->edit->order && number == message->edit->ordered_field)
      (void)VECTOR_PUSH(&rewriter->scratch, message->ordered, member);
  }
  return at;
}

// `parts` are what the field holds so far.
static void write_field(Rewriter *rewriter, const Edit *edit, FileFields parts) {
  Patchwork *after = &rewriter->after;
  unsigned char *head =
      edit->action == EDIT_DELETE ? NULL : arena_allocate(rewriter->arena, LONGEST_FIELD_HEAD);
  if (!head)
    return;
  size_t patch = after->patches.count;
  patchwork_add_bytes(after, rewriter->arena, head, varint_write(head, edit->tag));
  int64_t start = after->size;
  if (edit->action == EDIT_SET)
    patchwork_add_bytes(after, rewriter->arena, arena_string(rewriter->arena, edit->value),
                        edit->value.length);
  else
    write_message(rewriter, edit, parts);
  if ((edit->tag & 7) != WIRE_LENGTH || rewriter->arena->heap->exhausted)
    return;
  int64_t *head_size = &after->patches.at[patch].size;
  size_t length_size = varint_write(head + *head_size, (uint64_t)(after->size - start));
  *head_size += (int64_t)length_size;
  after->size += (int64_t)length_size;
}

static void write_additions(Rewriter *rewriter, const OpenMessage *message, uint32_t number) {
  for (const Edit *edit = message->edit->first; edit; edit = edit->next)
    if (number_of(edit) == number)
      write_field(rewriter, edit, (FileFields){0});
}

// Encoders write fields in the order of their numbers.
static void write_absent_before(Rewriter *rewriter, OpenMessage *message, uint32_t limit) {
  for (uint32_t number = 0; message->pending && number < limit; number++) {
    if (message->pending & field_bit(number))
      write_additions(rewriter, message, number);
    message->pending &= ~field_bit(number);
  }
}

// Readers merge the occurrences of a singular message, but for those that another member of a oneof clears.
static FileFields merged_parts(Rewriter *rewriter, const OpenMessage *message, uint32_t number) {
  FileFields parts = {0};
  for (size_t i = 0; i < message->members.count; i++) {
    FileField member = message->members.at[i];
    if (member.number == number)
      (void)VECTOR_PUSH(&rewriter->scratch, parts, member);
    else if (is_in_oneof(message->edit, number) && is_in_oneof(message->edit, member.number))
      parts.count = 0;
  }
  return parts;
}

static bool is_displaced(const Edit *message, uint32_t number) {
  for (const Edit *edit = message->first; edit && is_in_oneof(message, number); edit = edit->next)
    if (edit->action != EDIT_DELETE && is_in_oneof(message, number_of(edit)))
      return true;
  return false;
}

static void write_member(Rewriter *rewriter, const OpenMessage *message, FileField member) {
  uint32_t number = member.number;
  bool is_item = number && is_repeated(message->edit, number),
       is_last = member.index + 1 == message->counts[number];
  if (is_item && message->edit->order && number == message->edit->ordered_field)
    member = message->ordered.at[message->edit->order[member.index]];
  const Edit *edit = number ? edit_find(message->edit, number, is_item ? member.index : 0) : NULL;
  if (!edit && !is_displaced(message->edit, number))
    patchwork_add_part(&rewriter->after, rewriter->arena, rewriter->before, member.offset, member.end);
  else if (edit && is_item)
    write_field(rewriter, edit, (FileFields){&member, 1, 1});
  else if (edit && is_last)
    write_field(rewriter, edit, merged_parts(rewriter, message, number));
  if (is_item && is_last)
    write_additions(rewriter, message, number);
}

static void write_message(Rewriter *rewriter, const Edit *edit, FileFields parts) {
  OpenMessage message = {.edit = edit};
  uint32_t end = 0;
  for (size_t i = 0; i < parts.count; i++)
    end = frame_part(rewriter, &message, parts.at[i]);
  if (edit->order && message.ordered.count != edit->ordered_count)
    source_fail(rewriter->before->original, SOURCE_CHANGED);
  if (rewriter->arena->heap->exhausted || rewriter->before->original->read_error)
    return;
  for (const Edit *field = edit->first; field; field = field->next)
    message.pending |= message.counts[number_of(field)] ? 0 : field_bit(number_of(field));
  for (size_t i = 0; i < message.members.count; i++) {
    write_absent_before(rewriter, &message, message.members.at[i].number);
    write_member(rewriter, &message, message.members.at[i]);
  }
  write_absent_before(rewriter, &message, FIELD_NUMBERS);
  if (parts.count)
    patchwork_add_part(&rewriter->after, rewriter->arena, rewriter->before, end,
                       parts.at[parts.count - 1].end);
}

Patchwork patchwork_edited(const Patchwork *before, const Edit *model, Arena *arena) {
  Rewriter rewriter = {.before = before,
                       .after = {.original = before->original},
                       .arena = arena,
                       .scratch = {.heap = arena->heap}};
  if (source_open_patchwork(&rewriter.source, before, arena->heap))
    write_message(&rewriter, model, (FileFields){&(FileField){.end = (uint32_t)before->size}, 1, 1});
  source_close(&rewriter.source);
  arena_free(&rewriter.scratch);
  patchwork_finish(&rewriter.after);
  return rewriter.after;
}
