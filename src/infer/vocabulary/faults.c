// Wording a node's faults.
#include "base/utf8.h"
#include "infer/inference.h"
#include "ir/place.h"

enum { MOST_INPUTS_LISTED = 3, MOST_NAME_BYTES_LISTED = 40, MENTION_BITS = 64 };

static Text new_text(const Op *op) {
  return (Text){.heap = op->scratch->heap};
}

// Symbols are added as they are, and may be long or hold a NUL.
static const char *finish(Op *op, Text *text) {
  const char *shown = text_shown(op->scratch, text_slice(text));
  text_free(text);
  return shown;
}

const char *op_type_text(Op *op, const Type *type) {
  Text text = new_text(op);
  type_add_text(&text, op_algebra(op), type);
  return finish(op, &text);
}

static void add_input_type(Op *op, Text *text, size_t input) {
  if (op_type(op, input))
    text_format(text, " (%s)", op_type_text(op, op_type(op, input)));
}

const char *op_input_text(Op *op, size_t input) {
  if (!op_has_input(op, input))
    return "(left out)";
  op->mentioned |= input < MENTION_BITS ? UINT64_C(1) << input : 0;
  Text text = new_text(op);
  text_format(&text, "'%s'", op_input_name(op, input));
  add_input_type(op, &text, input);
  return text_finish(&text, op->scratch);
}

const char *op_dim_text(Op *op, Dim dim) {
  Text text = new_text(op);
  dim_add_text(&text, op_algebra(op), dim);
  return finish(op, &text);
}

const char *op_shape_text(Op *op, Shape shape) {
  Text text = new_text(op);
  shape_add_text(&text, op_algebra(op), shape);
  return finish(op, &text);
}

const char *op_dims_text(Op *op, Dims dims) {
  Text text = new_text(op);
  text_add(&text, "[");
  for (size_t i = 0; i < dims.count && i < LIMIT_MEMBERS_SHOWN; i++) {
    text_add(&text, i ? "," : "");
    dim_add_text(&text, op_algebra(op), dims.at[i]);
  }
  text_add(&text, dims.count > LIMIT_MEMBERS_SHOWN ? ",...]" : "]");
  return finish(op, &text);
}

const char *op_slice_text(Op *op, Slice slice) {
  return text_shown(op->scratch, slice);
}

bool op_has_failed(const Op *op) {
  return op->has_failed;
}

// Exporters name a value after the path of its module, whose end says the most.
static void add_brief_name(Op *op, Text *text, const Name *name) {
  if (name->length <= MOST_NAME_BYTES_LISTED + strlen("...")) {
    text_format(text, "'%s'", name->text);
    return;
  }
  const char *end = name->bytes + name->length, *start = end - MOST_NAME_BYTES_LISTED;
  size_t cut_word = strcspn(start, "/._");
  start += cut_word < MOST_NAME_BYTES_LISTED / 2 ? cut_word + 1 : 0;
  while (start < end && utf8_is_continuation(*start))
    start++;
  text_format(text, "'...%s'", op_slice_text(op, (Slice){start, (size_t)(end - start)}));
}

static void add_other_inputs(Op *op, Text *message) {
  const char *opening = op->mentioned ? "; it also reads " : "; it reads ";
  size_t listed = 0;
  for (size_t i = 0; i < op_input_count(op) && i < MENTION_BITS; i++) {
    if (!op_has_input(op, i) || (op->mentioned >> i & 1))
      continue;
    if (listed == MOST_INPUTS_LISTED) {
      text_add(message, " and more");
      return;
    }
    text_add(message, listed++ ? ", " : opening);
    add_brief_name(op, message, node_inputs(op->node)[i].name);
    add_input_type(op, message, i);
  }
}

// For a fault whose rule says no more.
static void add_general_help(Op *op, RuleId rule) {
  if (rule == RULE_SHAPE_MISMATCH || rule == RULE_RANK_MISMATCH)
    op_help(op, "`onnxcheck shapes` shows where these shapes come from");
  else
    op_help(op, "`onnxcheck schema %s --opset %d` shows what the operator takes", op_name(op),
            op->node->opset);
}

// The first input that the message will name, or NULL.
static const char *first_named(const Op *op, bool lists_inputs) {
  for (size_t i = 0; i < op_input_count(op) && i < MENTION_BITS; i++)
    if (op->mentioned ? op->mentioned >> i & 1 : lists_inputs && op_has_input(op, i))
      return op_input_name(op, i);
  return NULL;
}

static void add_bytes(Text *key, const void *bytes, size_t size) {
  text_add_slice(key, (Slice){bytes, size});
}

// False for a value that is too large to compare.
static bool add_attribute(Op *op, Text *key, const Attribute *attribute) {
  const char *name = attribute->name->bytes;
  add_bytes(key, (const void *)&attribute->name, sizeof(const Name *));
  if (attribute->type == ATTRIBUTE_INT)
    add_bytes(key, &attribute->integer, sizeof attribute->integer);
  else if (attribute->type == ATTRIBUTE_FLOAT)
    add_bytes(key, &attribute->real, sizeof attribute->real);
  else if (attribute->type == ATTRIBUTE_STRING && attribute->list.count <= LIMIT_NAME_SHOWN)
    text_add_slice(key, op_string(op, name));
  else if (attribute->type == ATTRIBUTE_INTS && attribute->list.count <= LIMIT_RANK)
    add_bytes(key, op_ints(op, name).at, op_ints(op, name).count * sizeof(int64_t));
  else
    return false;
  return true;
}

// The same words about the same operator, with the same types, known elements and attributes.
static void liken(Op *op, const char *format) {
  Text key = new_text(op);
  add_bytes(&key, (const void *[]){format, op->schema}, 2 * sizeof(void *));
  for (size_t i = 0; i < op_input_count(op); i++) {
    const Fact *fact = op->inputs[i];
    bool has_unread_indices = !fact->contents && element_is_integer(type_element(fact->type)) &&
                              findings_last(op->inference->findings)->rule == RULE_INVALID_OPERAND;
    const void *elements = has_unread_indices ? (const void *)fact->tensor : fact->contents;
    add_bytes(&key, (const void *[]){fact->type, elements, fact->extents}, 3 * sizeof(void *));
  }
  bool is_comparable = op->attributes.count <= LIMIT_MEMBERS_SHOWN;
  for (size_t i = 0; is_comparable && i < op->attributes.count; i++)
    is_comparable = add_attribute(op, &key, &op->attributes.at[i]);
  if (is_comparable)
    findings_liken(op->inference->findings, text_slice(&key));
  text_free(&key);
}

VPRINTF_LIKE(5)
static void report(Op *op, Breach breach, RuleId rule, const char *subject, const char *format,
                   va_list arguments) {
  bool is_attribute = rule == RULE_INVALID_ATTRIBUTE_VALUE,
       lists_inputs = !is_attribute && rule != RULE_ANALYSIS_LIMIT;
  Fault fault = {rule, place_of_node(op->node), breach,
                 is_attribute && op->attributes_stand_alone ? 0 : op->assumptions,
                 subject ? subject : first_named(op, lists_inputs)};
  Text message = new_text(op);
  text_format(&message, "%s ", op_name(op));
  text_vformat(&message, format, arguments);
  if (lists_inputs)
    add_other_inputs(op, &message);
  op->takes_help = fault_report(op->inference, fault, "%s", text_string(&message));
  if (op->takes_help)
    liken(op, format);
  op->mentioned = 0;
  text_free(&message);
}

VPRINTF_LIKE(4)
static void fail_on_target(Op *op, Breach breach, const char *subject, const char *format,
                           va_list arguments) {
  op->takes_help = false;
  if (!op->has_failed && !op->has_met_limit)
    report(op, breach, RULE_TARGET_CANNOT_RUN, subject, format, arguments);
  if (op->takes_help) {
    Finding *finding = findings_last(op->inference->findings);
    finding->kernel_limit = (uint8_t)(breach / (2 * LIMITED));
    finding->stopped = op->inference->settings->limited_by[finding->kernel_limit];
  }
  op->has_met_limit = true;
  op->mentioned = 0;
}

VPRINTF_LIKE(5)
static void fail(Op *op, Breach breach, RuleId rule, const char *subject, const char *format,
                 va_list arguments) {
  bool may_be_new = op->node->is_later && rule_may_change(rule);
  // A vendor's operators grow without a change of version.
  if (may_be_new || rule == RULE_VENDOR_SCHEMA_MISMATCH)
    leave_gap(op->inference, op->node, GAP_OPERATOR);
  else if (!(breach & (TOLERATED | BY_SYMBOLS)) && !op->assumptions && !op->has_failed)
    require_of_sizes(op->inference, op->node, predicate_false());
  if (breach & LIMITED) {
    fail_on_target(op, breach, subject, format, arguments);
    return;
  }
  if ((breach & REJECTED_IF_SEEN) == REJECTED_IF_SEEN)
    breach ^= fault_is_rejected(op->inference, (Fault){rule, place_of_node(op->node), REJECTED, 0, NULL})
                  ? TOLERATED
                  : REJECTED;
  bool is_warning = breach & (TOLERATED | BY_SYMBOLS);
  bool is_overlooked = op->inference->is_reference && breach != REJECTED;
  op->takes_help = false;
  if (!is_overlooked && !op->has_failed && !(is_warning && op->has_warned)) {
    report(op, breach, rule, subject, format, arguments);
    add_general_help(op, rule);
  }
  if (may_be_new && op->takes_help) {
    findings_allow_for_later_opset(findings_last(op->inference->findings));
    op->takes_help = false;
  }
  op->has_warned |= is_warning;
  op->has_failed |= !is_warning && !is_overlooked;
  op->mentioned = 0;
}

bool op_fail(Op *op, Breach breach, RuleId rule, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(op, breach, rule, NULL, format, arguments);
  va_end(arguments);
  return false;
}

bool op_fail_on(Op *op, Breach breach, RuleId rule, const char *subject, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fail(op, breach, rule, subject, format, arguments);
  va_end(arguments);
  return false;
}

void op_help(Op *op, const char *format, ...) {
  if (!op->takes_help)
    return;
  va_list arguments;
  va_start(arguments, format);
  findings_vhelp(op->inference->findings, format, arguments);
  va_end(arguments);
}

void op_liken(Op *op, const char *cause) {
  if (op->takes_help)
    findings_liken(op->inference->findings, slice_of(cause));
}

void op_reference_refuses(Op *op, const char *subject, const char *format, ...) {
  op->takes_help = false;
  if (op->has_failed)
    return;
  va_list arguments;
  va_start(arguments, format);
  report(op, REJECTED, RULE_REFERENCE_REFUSES, subject, format, arguments);
  va_end(arguments);
  op_help(op, "the node is valid, but onnx.checker's full check gets this wrong and may refuse the model");
}

void op_give_up(Op *op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(op, UNRUNNABLE, RULE_ANALYSIS_LIMIT, NULL, format, arguments);
  va_end(arguments);
  op_help(op, HELP_PAST_LIMIT);
}
