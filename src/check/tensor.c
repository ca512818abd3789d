#include "check/tensor.h"

#include <inttypes.h>

#include "base/limits.h"

static const char *const field_names[PAYLOAD_COUNT] = {
    [PAYLOAD_RAW] = "raw_data",       [PAYLOAD_FLOAT] = "float_data", [PAYLOAD_INT32] = "int32_data",
    [PAYLOAD_STRING] = "string_data", [PAYLOAD_INT64] = "int64_data", [PAYLOAD_DOUBLE] = "double_data",
    [PAYLOAD_UINT64] = "uint64_data"};

const char *tensor_subject(Checker *checker, const TensorSite *site) {
  Text text = {.heap = checker->heap};
  if (site->part)
    text_format(&text, "the %s tensor of ", site->part);
  if (site->value)
    text_format(&text, "%s '%s'", site->attribute ? "constant" : "initializer", site->value->name->text);
  else if (site->attribute)
    text_format(&text, "attribute '%s'", site->attribute->name->text);
  else
    text_add(&text, "an initializer");
  return text_finish(&text, &checker->arena);
}

const char *tensor_type_text(Checker *checker, const Tensor *tensor) {
  Text text = {.heap = checker->heap};
  text_format(&text, "%s[", element_name(tensor_element(tensor)));
  for (size_t i = 0; i < tensor->rank && i < LIMIT_RANK; i++)
    text_format(&text, "%s%" PRId64, i ? "," : "", tensor->dims[i]);
  text_add(&text, tensor->rank > LIMIT_RANK ? ",...]" : "]");
  return text_finish(&text, &checker->arena);
}

void stop_readers(Checker *checker, const Tensor *tensor, const TensorSite *site) {
  int64_t count;
  Finding *finding = findings_last(checker->findings);
  finding->value = site->value;
  finding->evidence.is_unavoidable = site->value && !site->part && tensor_count(tensor, &count) && count;
}

static bool check_element(Checker *checker, const Tensor *tensor, const TensorSite *site) {
  Element element = tensor_element(tensor);
  if (element) {
    if (element_info(element)->since_ir > checker->model->newest_feature.ir_version)
      note_feature(checker, element_info(element)->since_ir, element_name(element), site->place);
    return true;
  }
  // A newer IR version, which is reported itself, may have more types.
  if (tensor->data_type > 0 && checker->ir_version > schemas_newest_ir())
    return false;
  const char *subject = tensor_subject(checker, site);
  if (tensor->data_type)
    findings_add(checker->findings, RULE_INVALID_TENSOR_TYPE, site->place,
                 "%s has data_type %d, which does not exist", subject, tensor->data_type);
  else
    findings_add(checker->findings, RULE_INVALID_TENSOR_TYPE, site->place, "%s has %s", subject,
                 tensor->has_data_type ? "data_type UNDEFINED" : "no data_type");
  findings_help(checker->findings, "use a value of TensorProto.DataType, from 1 to %d", ELEMENT_COUNT - 1);
  return false;
}

static bool check_dims(Checker *checker, const Tensor *tensor, const TensorSite *site, int64_t *count) {
  int64_t bytes;
  Element element = tensor_element(tensor);
  if (tensor_count(tensor, count) && (element == ELEMENT_STRING || element_bytes(element, *count, &bytes)))
    return true;
  bool has_negative = false;
  for (size_t i = 0; i < tensor->rank; i++)
    has_negative |= tensor->dims[i] < 0;
  findings_add(checker->findings, RULE_INVALID_TENSOR_SHAPE, site->place, "%s is %s, %s",
               tensor_subject(checker, site), tensor_type_text(checker, tensor),
               has_negative ? "with a negative dimension" : "whose size overflows 64 bits");
  findings_help(checker->findings, "set dims to the real sizes; a stored tensor has no unknown dimensions");
  return false;
}

static bool check_field(Checker *checker, const Tensor *tensor, const TensorSite *site) {
  Element element = tensor_element(tensor);
  PayloadField own = element_info(element)->field, first = tensor->payload_field;
  unsigned others = tensor->payload_fields & ~(1U << first);
  bool is_raw = first == PAYLOAD_RAW && element != ELEMENT_STRING;
  if (!tensor->payload_fields || (!others && !tensor->is_external && (first == own || is_raw)))
    return true;

  Findings *findings = checker->findings;
  const char *subject = tensor_subject(checker, site);
  if (tensor->is_external) {
    findings_add(findings, RULE_WRONG_TENSOR_FIELD, site->place, "%s is stored externally, but also has %s",
                 subject, field_names[first]);
    findings_help(findings, "clear %s, or set data_location to DEFAULT", field_names[first]);
  } else if (others) {
    findings_add(findings, RULE_WRONG_TENSOR_FIELD, site->place, "%s has both %s and %s", subject,
                 field_names[first], field_names[__builtin_ctz(others)]);
    findings_help(findings, "clear the one that is stale");
  } else {
    findings_add(findings, RULE_WRONG_TENSOR_FIELD, site->place, "%s has type %s, but its elements are in %s",
                 subject, element_name(element), field_names[first]);
    findings_help(findings, "store them in %s%s, or correct data_type", field_names[own],
                  element == ELEMENT_STRING ? "" : " or raw_data");
  }
  return false;
}

// How many bytes of raw_data, or entries of the type's own field, hold the elements.
static int64_t payload_size(Element element, int64_t count, bool is_raw) {
  const ElementInfo *info = element_info(element);
  int64_t size = count;
  if (is_raw || (info->bits && info->bits < 8))
    element_bytes(element, count, &size);
  else if (info->number_class == NUMBER_COMPLEX)
    size = count * 2; // its size in bytes did not overflow
  return size;
}

static void help_with_size(Checker *checker, const Tensor *tensor, int64_t count, int64_t held, bool is_raw) {
  int64_t bits = element_info(tensor_element(tensor))->bits;
  if (!held)
    findings_help(checker->findings, "store the elements; a tool may have stripped the weights");
  else if (bits && bits < 8 && held == count)
    findings_help(checker->findings, "pack %d elements into each %s", (int)(8 / bits),
                  is_raw ? "byte" : "entry");
  else if (is_raw && count && held % count == 0 && held / count <= 16)
    findings_help(checker->findings,
                  "that is %" PRId64 " byte%s for each element: was data_type changed without "
                  "converting the data?",
                  held / count, PLURAL(held / count));
  else
    findings_help(checker->findings, "correct dims or data_type, or store the tensor again");
}

static bool check_size(Checker *checker, const Tensor *tensor, const TensorSite *site, int64_t count) {
  Element element = tensor_element(tensor);
  const ElementInfo *info = element_info(element);
  // Readers take raw_data wherever it is set, even if it is empty.
  bool is_raw = tensor->has_raw_data && element != ELEMENT_STRING;
  PayloadField field = is_raw ? PAYLOAD_RAW : info->field;
  int64_t held = tensor->payload_fields >> field & 1 ? tensor->payload.count : 0;
  int64_t needed = payload_size(element, count, is_raw);
  if (held == needed && (count || !tensor->payload_fields))
    return true;
  if (!count) {
    field = tensor->payload_field;
    held = tensor->payload.count;
  }
  const char *unit = field == PAYLOAD_RAW ? "byte" : "value";
  findings_add(checker->findings, RULE_TENSOR_SIZE_MISMATCH, site->place,
               "%s is %s, which needs %" PRId64 " %s%s, but %s has %" PRId64, tensor_subject(checker, site),
               tensor_type_text(checker, tensor), needed, unit, PLURAL(needed), field_names[field], held);
  help_with_size(checker, tensor, count, held, is_raw);

  // onnx.checker measures only packed types, and takes an entry of int32_data for four bytes of them.
  bool is_packed = info->bits && info->bits < 8, is_short = is_packed && held * (is_raw ? 1 : 4) < needed;
  if (!tensor->has_segment && (is_raw || !is_packed))
    stop_readers(checker, tensor, site);
  bool is_refused = !count || !tensor->payload_fields || is_short || site->part;
  if (!is_refused && tensor->has_segment) {
    findings_help(checker->findings,
                  "it is one segment of a tensor, which few readers support: store it whole");
    tolerate(checker);
  } else if (!is_refused) {
    tolerate_if_unused(checker, site->value);
  }
  return false;
}

static void check_strings(Checker *checker, const Tensor *tensor, const TensorSite *site) {
  size_t position;
  const char *shown;
  if (!tensor->payload_fields || strings_are_utf8(checker, tensor->payload, &position, &shown))
    return;
  findings_add(checker->findings, RULE_INVALID_UTF8, site->place, "element %zu of %s is not UTF-8: '%s'",
               position, tensor_subject(checker, site), shown);
  findings_help(checker->findings, "encode the text as UTF-8, or store binary data as uint8");
  tolerate_if_unused(checker, site->value);
}

void check_tensor(Checker *checker, Tensor *tensor, const TensorSite *site) {
  check_notes(checker, tensor->notes, site->place);
  int64_t count = 0;
  bool is_described = check_element(checker, tensor, site) && check_dims(checker, tensor, site, &count);
  tensor->is_faulty = !is_described || !check_field(checker, tensor, site) ||
                      (!tensor->is_external && !check_size(checker, tensor, site, count));
  if (tensor->external)
    check_external_data(checker, tensor, site);
  if (!tensor->is_faulty && !tensor->is_external && tensor_element(tensor) == ELEMENT_STRING)
    check_strings(checker, tensor, site);
}
