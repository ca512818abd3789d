// A tensor's external_data entries.
#include "check/tensor.h"

#include <inttypes.h>

#include "base/checked.h"

typedef struct {
  Checker *checker;
  const Tensor *tensor;
  const TensorSite *site;
  const ExternalFile *file;
  int64_t offset, length;
  bool has_location, has_length, has_bad_number;
} Entries;

static bool parse_size(const Name *text, int64_t *size) {
  *size = 0;
  for (size_t i = 0; i < text->length; i++) {
    char digit = text->bytes[i];
    if (digit < '0' || digit > '9' || !checked_multiply(*size, 10, size) ||
        !checked_add(*size, digit - '0', size))
      return false;
  }
  return text->length != 0;
}

static void read_number(Entries *entries, NamePair entry, Place place, int64_t *number) {
  if (parse_size(entry.value, number))
    return;
  Checker *checker = entries->checker;
  findings_add(checker->findings, RULE_INVALID_EXTERNAL_DATA, place,
               "the external %s of %s is '%s', not a number of bytes", entry.key->text,
               tensor_subject(checker, entries->site), entry.value->text);
  findings_help(checker->findings, "write it in decimal digits alone");
  tolerate_if_unused(checker, entries->site->value);
  entries->has_bad_number = true;
}

// ONNX Runtime records the weights that it has packed under keys of its own.
static bool is_other_known_key(const Name *key) {
  return name_is(key, "checksum") || slice_starts_with(name_slice(key), "prepacked_");
}

static void report_stray_key(const Entries *entries, const Name *key, Place place, bool is_repeated) {
  Checker *checker = entries->checker;
  Recurring fault = {RULE_STRAY_EXTERNAL_DATA, "entries", .name = key};
  if (report_again(checker, fault, place) ||
      !report_once(checker, fault, place, "%s has %s external_data key '%s'",
                   tensor_subject(checker, entries->site), is_repeated ? "a second" : "the unknown",
                   key->text))
    return;
  findings_help(checker->findings, "%s",
                is_repeated
                    ? "keep one entry; readers take the last"
                    : "ONNX Runtime refuses any key but location, offset, length and checksum: remove it");
}

static void read_entry(Entries *entries, size_t position) {
  Checker *checker = entries->checker;
  NamePair entry = entries->tensor->external->entries.at[position];
  Place place = place_item(entries->site->place, "external_data", position);
  if (name_is(entry.key, "location")) {
    entries->has_location = entry.value->length != 0;
    entries->file =
        entries->has_location ? data_file_at(checker, entry.value, entries->tensor, entries->site) : NULL;
  } else if (name_is(entry.key, "offset")) {
    read_number(entries, entry, place, &entries->offset);
  } else if (name_is(entry.key, "length")) {
    read_number(entries, entry, place, &entries->length);
    entries->has_length = true;
  } else if (!is_other_known_key(entry.key)) {
    report_stray_key(entries, entry.key, place, false);
    stop_readers(checker, entries->tensor, entries->site);
    return;
  }
  if (marks_repeat(&checker->marks, entry.key, position)) {
    report_stray_key(entries, entry.key, place, true);
    findings_last(checker->findings)->evidence.is_unavoidable = false;
  }
}

static bool check_length(const Entries *entries, int64_t needed) {
  if (!entries->has_length || entries->length == needed)
    return true;
  Checker *checker = entries->checker;
  findings_add(checker->findings, RULE_EXTERNAL_LENGTH_MISMATCH, entries->site->place,
               "%s is %s, which needs %" PRId64 " byte%s, but its external length is %" PRId64,
               tensor_subject(checker, entries->site), tensor_type_text(checker, entries->tensor), needed,
               PLURAL(needed), entries->length);
  findings_help(checker->findings,
                "correct the length, dims or data_type, or save the model and its data again");
  // Readers take a length of 0 for none.
  if (entries->length) {
    tolerate_if_unused(checker, entries->site->value);
    stop_readers(checker, entries->tensor, entries->site);
  } else {
    tolerate(checker);
  }
  return !entries->length;
}

static bool check_range(const Entries *entries, int64_t needed) {
  const ExternalFile *file = entries->file;
  if (!needed || (entries->offset <= file->size && needed <= file->size - entries->offset))
    return true;
  Checker *checker = entries->checker;
  Recurring fault = {RULE_EXTERNAL_FILE_TOO_SHORT, "tensors", .name = file->location};
  if (!report_again(checker, fault, entries->site->place) &&
      report_once(checker, fault, entries->site->place,
                  "%s needs %" PRId64 " byte%s at offset %" PRId64 " of '%s', which has only %" PRId64,
                  tensor_subject(checker, entries->site), needed, PLURAL(needed), entries->offset,
                  file->location->text, file->size))
    findings_help(checker->findings,
                  "the file is cut short, or belongs to another version of the model: copy it again");
  stop_readers(checker, entries->tensor, entries->site);
  tolerate_if_unused(checker, entries->site->value);
  return false;
}

static void report_ignored(Checker *checker, const TensorSite *site) {
  Recurring fault = {RULE_STRAY_EXTERNAL_DATA, .places = "tensors"};
  if (!report_again(checker, fault, site->place) &&
      report_once(checker, fault, site->place,
                  "%s has external_data entries, but its data_location is not EXTERNAL",
                  tensor_subject(checker, site)))
    findings_help(checker->findings, "readers ignore them: remove them, or set data_location");
}

// False if the entries or the tensor do not say which bytes it has.
static bool check_description(const Entries *entries, int64_t *needed) {
  Checker *checker = entries->checker;
  const Tensor *tensor = entries->tensor;
  const TensorSite *site = entries->site;
  if (!entries->has_location) {
    findings_add(checker->findings, RULE_INVALID_EXTERNAL_DATA, site->place,
                 "%s is stored externally, but has no location", tensor_subject(checker, site));
    findings_help(checker->findings, "add a 'location' entry with the file's path, relative to the model");
    return false;
  }
  int64_t count;
  if (tensor->is_faulty || entries->has_bad_number || !tensor_count(tensor, &count))
    return false;
  if (element_bytes(tensor_element(tensor), count, needed))
    return check_length(entries, *needed);
  findings_add(checker->findings, RULE_INVALID_EXTERNAL_DATA, site->place,
               "%s holds strings, which cannot be stored externally", tensor_subject(checker, site));
  findings_help(checker->findings, "keep them in string_data");
  tolerate_if_unused(checker, site->value);
  return false;
}

void check_external_data(Checker *checker, Tensor *tensor, const TensorSite *site) {
  ExternalData *external = tensor->external;
  if (!tensor->is_external) {
    if (!tensor->is_faulty)
      report_ignored(checker, site);
    return;
  }
  Entries entries = {.checker = checker, .tensor = tensor, .site = site};
  marks_start_list(&checker->marks, external->entries.count);
  for (size_t i = 0; i < external->entries.count; i++)
    read_entry(&entries, i);
  int64_t needed = 0;
  tensor->is_faulty =
      !check_description(&entries, &needed) || (entries.file && !check_range(&entries, needed));
  if (tensor->is_faulty)
    return;
  external->file = entries.file;
  external->offset = entries.offset;
  external->length = needed;
}
