#include "wire/damage.h"

#include <inttypes.h>

#include "base/limits.h"
#include "ir/place.h"
#include "wire/identify.h"

enum { PATH_STEPS_SHOWN = 12 };

// The field of a message that a byte is in.
typedef struct {
  Field field;
  uint32_t offset;
  uint32_t index;    // among the fields of its number
  Flaw flaw;         // of its framing
  bool is_all_known; // the message has this field and those before it
} Holder;

static Holder find_holder(Source *source, const Layout *layout, uint32_t start, uint32_t end, uint32_t byte) {
  uint32_t counts[FIELD_NUMBERS] = {0};
  Holder holder = {.offset = start, .is_all_known = true};
  for (;; holder.offset = holder.field.end) {
    holder.flaw = field_frame(&source->window, holder.offset, end, 0, &holder.field);
    bool is_known = layout_role(layout, holder.field) != ROLE_UNKNOWN;
    holder.is_all_known &= is_known || (holder.flaw && holder.offset > start && !holder.field.tag);
    holder.index = is_known ? counts[field_number(holder.field)]++ : 0;
    if (holder.flaw || holder.field.end > byte)
      return holder;
  }
}

// Adds ", in graph.initializer[3].raw_data" or the like for the field that a byte is in.
static void add_path(Text *text, Source *source, const Layout *layout, uint32_t byte) {
  uint32_t start = 0, end = (uint32_t)source->size;
  for (int step = 0; layout && start <= byte && start < end; step++) {
    Holder holder = find_holder(source, layout, start, end, byte);
    if (layout_role(layout, holder.field) == ROLE_UNKNOWN)
      return;
    if (step == PATH_STEPS_SHOWN) {
      text_add(text, "...");
      return;
    }
    const ProtobufCFieldDescriptor *field = layout->fields[field_number(holder.field)];
    layout = layout->messages[field->id];
    text_format(text, "%s%s", step ? "." : ", in ", field->name);
    if (layout && field->label == PROTOBUF_C_LABEL_REPEATED)
      text_format(text, "[%" PRIu32 "]", holder.index);
    if (holder.flaw && holder.field.start == holder.field.after_tag)
      return;
    start = holder.field.start;
    end = holder.field.end < end ? holder.field.end : end;
  }
}

static const char *path_of(Source *source, const Layout *model, uint32_t byte, Arena *arena) {
  Text path = {.heap = arena->heap};
  add_path(&path, source, model, byte);
  return text_finish(&path, arena);
}

static const char *describe(Flaw flaw) {
  switch (flaw) {
  case FLAW_OVERRUN:
    return "a field runs past the end of the record that holds it";
  case FLAW_TERMINATOR:
    return "a zero or end-group tag stands where a field should start";
  case FLAW_LONG_VARINT:
    return "a number has more bytes than protobuf allows";
  case FLAW_HUGE_LENGTH:
    return "a field claims a length of 2 GiB or more";
  case FLAW_FIELD_ZERO:
    return "a field has the number 0";
  case FLAW_UNBALANCED_GROUP:
    return "a group has no matching end";
  case FLAW_RAGGED_LIST:
    return "a packed list ends in the middle of a number";
  default:
    return "a field has a wire type that protobuf does not have";
  }
}

static void report_truncation(Source *source, const Layout *model, Holder cut, Findings *findings) {
  uint32_t size = (uint32_t)source->size, missing = cut.field.end - size;
  findings_add(findings, RULE_TRUNCATED_FILE, place_at(place_of_model(), cut.offset),
               "the file is truncated: it ends after %" PRIu32 " byte%s%s, and at least %" PRIu32
               " more %s missing",
               size, PLURAL(size), path_of(source, model, size - 1, findings->arena), missing,
               missing == 1 ? "is" : "are");
  findings_help(findings,
                "download, copy or export the model again, and check that the disk did not fill up");
}

// Every writer starts with ir_version, or failing that with another field of a model.
static bool starts_like_a_model(Source *source, const Layout *model) {
  Holder first = find_holder(source, model, 0, (uint32_t)source->size, 0);
  if (first.field.tag == tag_of(FIELD_MODEL_IR_VERSION, WIRE_VARINT))
    return true;
  return first.is_all_known && !identify_is_text(source);
}

void damage_report_flaw(Source *source, const Layout *model, Flaw flaw, uint32_t offset, Findings *findings) {
  Place place = place_at(place_of_model(), offset);
  Holder outermost = find_holder(source, model, 0, (uint32_t)source->size, offset);
  if (flaw == FLAW_TOO_DEEP) {
    findings_add(findings, RULE_NESTING_TOO_DEEP, place,
                 "records are nested more than %d deep at byte %" PRIu32 "%s", LIMIT_NESTING, offset,
                 path_of(source, model, offset, findings->arena));
    findings_help(
        findings,
        "protobuf refuses the file, and each subgraph takes three levels: flatten the control flow, "
        "or move inner graphs into functions");
  } else if (!starts_like_a_model(source, model)) {
    identify_as_unknown(source, findings);
  } else if (outermost.flaw == FLAW_OVERRUN && outermost.is_all_known) {
    report_truncation(source, model, outermost, findings);
  } else {
    findings_add(findings, RULE_CORRUPT_FILE, place, "the file is corrupt at byte %" PRIu32 "%s: %s", offset,
                 path_of(source, model, offset, findings->arena), describe(flaw));
    findings_help(findings, "get the model again and compare checksums; a transfer in text mode, or Git's "
                            "conversion of line endings, does such damage");
  }
}

void damage_report_trailing_bytes(const Source *source, uint32_t offset, Findings *findings) {
  int64_t count = source->size - offset;
  findings_add(findings, RULE_TRAILING_BYTES, place_at(place_of_model(), offset),
               "the model ends at byte %" PRIu32 ", but the file has %" PRId64 " more byte%s", offset, count,
               PLURAL(count));
  findings_help(findings, "onnx.load refuses the file, and a runtime may too: cut it to %" PRIu32 " bytes",
                offset);
}

void damage_report_size(const Source *source, Findings *findings) {
  if (source->is_cut)
    findings_add(findings, RULE_FILE_TOO_LARGE, place_of_model(),
                 "the stream goes on past 2 GiB, which is all that protobuf can read");
  else
    findings_add(findings, RULE_FILE_TOO_LARGE, place_of_model(),
                 "the file has %" PRId64 " bytes, but protobuf reads at most %d (2 GiB)", source->size,
                 LIMIT_MODEL_BYTES);
  findings_help(findings, "export the model again with its weights as external data: "
                          "onnx.save(model, path, save_as_external_data=True)");
}
