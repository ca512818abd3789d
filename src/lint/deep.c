#include "lint/deep.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/limits.h"
#include "base/sha1.h"
#include "lint/linter.h"
#include "lint/scan.h"
#include "lint/stored_tensors.h"
#include "lint/unreferenced_data.h"
#include "lint/weight_ranges.h"
#include "wire/list_reader.h"
#include "wire/source.h"
#include "wire/tensor_reader.h"

// Small enough to stay in the processor's cache between the read and the scan.
enum { CHUNK = 128 << 10 };

typedef struct {
  const Model *model;
  Findings *findings;
  WeightRanges ranges;
  Arena scratch;                 // for one tensor's reader
  unsigned char *chunk;          // CHUNK bytes
  VECTOR(StoredTensor) external; // left until they can be read in the order of their files
} Deep;

static bool is_worth_scanning(const Deep *deep, const Tensor *tensor) {
  Element element = tensor_element(tensor);
  return !tensor->is_faulty && scan_applies(element) &&
         (findings_wanted(deep->findings,
                          element == ELEMENT_BOOL ? RULE_INVALID_BOOLEAN : RULE_NAN_IN_WEIGHTS) ||
          weight_ranges_want(&deep->ranges, element));
}

static void scan_chunk(Deep *deep, Element element, size_t size, int64_t offset, Scanned *scanned) {
  size_t padding = (SCAN_BLOCK - size % SCAN_BLOCK) % SCAN_BLOCK;
  memset(deep->chunk + size, 0, padding);
  scan_bytes(element, deep->chunk, size + padding, offset, scanned);
}

static void report_nans(const Deep *deep, Place place, const char *name, int64_t elements, Tally scanned) {
  if (!scanned.count)
    return;
  findings_add(deep->findings, RULE_NAN_IN_WEIGHTS, place,
               "tensor '%s' holds %" PRId64 " NaN%s in %" PRId64 " element%s, %sat index %" PRId64, name,
               scanned.count, PLURAL(scanned.count), elements, PLURAL(elements),
               scanned.count == 1 ? "" : "the first ", scanned.first);
  findings_about(deep->findings, name);
  findings_help(deep->findings,
                "look for the NaN in the checkpoint; if it is not there, a conversion made it");
}

static void report_bad_values(const Deep *deep, const StoredTensor *stored, Tally scanned) {
  int64_t elements;
  if (!scanned.count || !tensor_count(stored->tensor, &elements))
    return;
  if (tensor_element(stored->tensor) != ELEMENT_BOOL) {
    report_nans(deep, stored->place, stored_tensor_name(stored), elements, scanned);
    return;
  }
  findings_add(deep->findings, RULE_INVALID_BOOLEAN, stored->place,
               "boolean tensor '%s' holds %" PRId64 " value%s other than 0 and 1, %sat index %" PRId64,
               stored_tensor_name(stored), scanned.count, PLURAL(scanned.count),
               scanned.count == 1 ? "" : "the first ", scanned.first);
  findings_about(deep->findings, stored_tensor_name(stored));
  findings_help(deep->findings, "convert the data with astype(bool) rather than reinterpreting its bytes");
}

static void report_scanned(const Deep *deep, const StoredTensor *stored, Scanned scanned) {
  report_bad_values(deep, stored, scanned.bad);
  weight_ranges_report(&deep->ranges, stored, &scanned);
}

// Booleans in int32_data: as a byte, 256 would pass for 0.
static Scanned scan_wide_booleans(Deep *deep, List list) {
  ListReader *reader = list_open(deep->model, list, &deep->scratch);
  int64_t *integers = (int64_t *)(void *)deep->chunk, index = 0;
  Scanned scanned = {0};
  for (size_t count; (count = list_read(reader, integers, CHUNK / sizeof *integers));)
    for (size_t i = 0; i < count; i++, index++)
      if ((uint64_t)integers[i] > 1 && !scanned.bad.count++)
        scanned.bad.first = index;
  return scanned;
}

static Scanned scan_inline(Deep *deep, const Tensor *tensor) {
  arena_reset(&deep->scratch);
  if (tensor_element(tensor) == ELEMENT_BOOL && tensor->payload.kind == LIST_INTEGERS)
    return scan_wide_booleans(deep, tensor->payload);
  TensorReader *reader = tensor_open(deep->model, tensor, &deep->scratch);
  Scanned scanned = {0};
  if (!reader)
    return scanned;
  int64_t offset = 0;
  for (size_t size; (size = tensor_read_raw(reader, deep->chunk, CHUNK)); offset += (int64_t)size)
    scan_chunk(deep, tensor_element(tensor), size, offset, &scanned);
  tensor_close(reader);
  return scanned;
}

static void visit_tensor(void *context, const StoredTensor *stored) {
  Deep *deep = context;
  const Tensor *tensor = stored->tensor;
  if (tensor->is_external && tensor->external->file)
    (void)VECTOR_PUSH(deep->model->arena, deep->external, *stored);
  else if (!tensor->is_external && is_worth_scanning(deep, tensor))
    report_scanned(deep, stored, scan_inline(deep, tensor));
}

// A Constant's value_float or value_floats is a tensor in all but its encoding.
static void scan_float_list(Deep *deep, const Node *node) {
  const Attribute *attribute = node->attribute_count ? node->attributes : NULL;
  if (!attribute || attribute->reference ||
      (attribute->type != ATTRIBUTE_FLOATS && attribute->type != ATTRIBUTE_FLOAT))
    return;
  List list = attribute->type == ATTRIBUTE_FLOATS
                  ? attribute->list
                  : (List){.items = &attribute->real, .count = 1, .kind = LIST_FLOATS};
  arena_reset(&deep->scratch);
  ListReader *reader = list_open(deep->model, list, &deep->scratch);
  Scanned scanned = {0};
  int64_t index = 0;
  for (size_t count; (count = list_read(reader, deep->chunk, CHUNK / sizeof(float)));
       index += (int64_t)count) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (uint32_t *bits = (void *)deep->chunk, *end = bits + count; bits < end; bits++)
      *bits = __builtin_bswap32(*bits);
#endif
    scan_chunk(deep, ELEMENT_FLOAT, count * sizeof(float), index * (int64_t)sizeof(float), &scanned);
  }
  Place place = place_of_attribute(node, attribute);
  report_nans(deep, place, node_outputs(node)->name->text, index, scanned.bad);
  report_unfit_for_half(deep->findings, place, node_outputs(node)->name->text, &scanned);
}

// A file of external data, read from front to back.
typedef struct {
  Source source;
  bool is_hashed;
  Sha1 sha; // of the first `sha.length` bytes
} DataStream;

static size_t chunk_size(int64_t left) {
  return left < CHUNK ? (size_t)left : CHUNK;
}

static bool read_chunk(Deep *deep, DataStream *file, int64_t offset, size_t size) {
  if (!source_read(&file->source, offset, deep->chunk, size))
    return false;
  uint64_t seen = file->sha.length - (uint64_t)offset; // more than 0 where tensors overlap
  if (file->is_hashed && seen < size)
    sha1_add(&file->sha, deep->chunk + seen, size - seen);
  return true;
}

static void hash_up_to(Deep *deep, DataStream *file, int64_t end) {
  bool is_read = file->is_hashed;
  for (int64_t at; is_read && (at = (int64_t)file->sha.length) < end;)
    is_read = read_chunk(deep, file, at, chunk_size(end - at));
}

static Scanned scan_external(Deep *deep, DataStream *file, const Tensor *tensor) {
  const ExternalData *data = tensor->external;
  hash_up_to(deep, file, data->offset);
  Scanned scanned = {0};
  for (int64_t done = 0; done < data->length; done += CHUNK) {
    size_t size = chunk_size(data->length - done);
    if (!read_chunk(deep, file, data->offset + done, size))
      break;
    scan_chunk(deep, tensor_element(tensor), size, done, &scanned);
  }
  return scanned;
}

static const Name *checksum_of(const Tensor *tensor) {
  return tensor_external_entry(tensor, "checksum");
}

static void compare_checksums(const Deep *deep, DataStream *file, const StoredTensor *tensors, size_t count) {
  char actual[SHA1_HEX_DIGITS + 1];
  sha1_finish(&file->sha, actual);
  for (size_t i = 0; i < count; i++) {
    const Name *stated = checksum_of(tensors[i].tensor);
    if (!stated || !stated->length || strcasecmp(stated->text, actual) == 0)
      continue;
    const char *location = tensors[i].tensor->external->file->location->text;
    findings_add(deep->findings, RULE_CHECKSUM_MISMATCH, tensors[i].place,
                 "the SHA-1 of '%s' is %s, but tensor '%s' expects %s", location, actual,
                 stored_tensor_name(&tensors[i]), stated->text);
    findings_key(deep->findings, "%s", location);
    findings_help(deep->findings,
                  "the file is damaged or belongs to another export: fetch or write it again");
    return;
  }
}

// Tied weights name the same bytes.
static bool is_same_data(const Tensor *a, const Tensor *b) {
  return a->external->offset == b->external->offset && a->external->length == b->external->length &&
         a->data_type == b->data_type;
}

static void report_overlap(const Deep *deep, const StoredTensor *stored) {
  findings_add(deep->findings, RULE_ANALYSIS_LIMIT, stored->place,
               "the tensors in '%s' overlap more than %d times, so '%s' and those after it go unread",
               stored->tensor->external->file->location->text, LIMIT_DEEP_PASSES, stored_tensor_name(stored));
  findings_about(deep->findings, stored->tensor->external->file->location->text);
  findings_help(deep->findings,
                "give each tensor its own bytes, and tied weights the same offset and length");
}

static void stream_file(Deep *deep, DataStream *file, const StoredTensor *tensors, size_t count) {
  for (size_t i = 0; i < count; i++)
    file->is_hashed |=
        checksum_of(tensors[i].tensor) && findings_wanted(deep->findings, RULE_CHECKSUM_MISMATCH);
  const Tensor *last = NULL;
  Scanned scanned = {0};
  uint64_t total = 0;
  for (size_t i = 0; i < count && !file->source.read_error; i++) {
    const Tensor *tensor = tensors[i].tensor;
    if (!is_worth_scanning(deep, tensor))
      continue;
    if (!last || !is_same_data(last, tensor)) {
      total += (uint64_t)tensor->external->length;
      if (total / LIMIT_DEEP_PASSES > (uint64_t)file->source.size) {
        report_overlap(deep, &tensors[i]);
        break;
      }
      scanned = scan_external(deep, file, tensor);
    }
    last = tensor;
    report_scanned(deep, &tensors[i], scanned);
  }
  hash_up_to(deep, file, file->source.size);
  if (file->is_hashed)
    compare_checksums(deep, file, tensors, count);
}

static const ExternalFile *file_of(const StoredTensor *stored) {
  return stored->tensor->external->file;
}

// The tensors are those of one file, by offset.
static bool check_file(Deep *deep, const StoredTensor *tensors, size_t count, Text *error) {
  DataStream file = {.sha = sha1_start()};
  Text cause = {.heap = deep->scratch.heap};
  bool is_read = source_open_path(&file.source, file_of(tensors)->path, &cause);
  if (is_read)
    stream_file(deep, &file, tensors, count);
  if (is_read && file.source.read_error) {
    source_add_error(&cause, &file.source);
    is_read = false;
  }
  if (!is_read)
    text_format(error, "external data '%s': %s", file_of(tensors)->location->text, text_string(&cause));
  source_close(&file.source);
  text_free(&cause);
  return is_read;
}

static int compare_positions(const void *left, const void *right) {
  const Tensor *a = ((const StoredTensor *)left)->tensor, *b = ((const StoredTensor *)right)->tensor;
  int order =
      a->external->file == b->external->file ? 0 : strcmp(a->external->file->path, b->external->file->path);
  if (!order)
    order = (a->external->offset > b->external->offset) - (a->external->offset < b->external->offset);
  return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool check_files(Deep *deep, Text *error) {
  StoredTensor *tensors = deep->external.at;
  size_t count = deep->external.count;
  if (count)
    qsort(tensors, count, sizeof *tensors, compare_positions);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && strcmp(file_of(&tensors[end])->path, file_of(&tensors[first])->path) == 0)
      end++;
    check_unreferenced_data(deep->findings, &tensors[first], end - first);
    if (!check_file(deep, &tensors[first], end - first, error))
      return false;
  }
  return true;
}

bool deep_check(const Model *model, const ValueTable *table, Findings *findings, Text *error) {
  Heap *heap = model->arena->heap;
  Deep deep = {.model = model,
               .findings = findings,
               .ranges = weight_ranges_start(model, table, findings),
               .scratch = {.heap = heap},
               .chunk = heap_array(heap, CHUNK, 1)};
  if (!deep.chunk)
    return true;
  visit_stored_tensors(model, visit_tensor, &deep);
  for (size_t g = 0; g < model->graphs.count; g++)
    for (size_t i = 0; i < model->graphs.at[g]->nodes.count; i++)
      if (node_is(&model->graphs.at[g]->nodes.at[i], "Constant"))
        scan_float_list(&deep, &model->graphs.at[g]->nodes.at[i]);
  bool is_read = check_files(&deep, error);
  free(deep.chunk);
  arena_free(&deep.scratch);
  return is_read;
}
