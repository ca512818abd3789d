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
  text_format(&text, "'%s'", node_inputs(op->node)[input].name->text);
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

void op_faults_are(Op *op, Breach breach) {
  op->breach = breach;
}

void op_attributes_stand_alone(Op *op) {
  op->attributes_stand_alone = true;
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

VPRINTF_LIKE(4)
static void report(Op *op, RuleId rule, Breach breach, const char *format, va_list arguments) {
  Text message = new_text(op);
  text_format(&message, "%s ", op_name(op));
  text_vformat(&message, format, arguments);
  if (rule != RULE_INVALID_ATTRIBUTE_VALUE && rule != RULE_ANALYSIS_LIMIT)
    add_other_inputs(op, &message);
  Fault fault = {rule, place_of_node(op->node), breach, op->assumptions, NULL};
  const char *start = strstr(text_string(&message), " '"), *end = start ? strchr(start + 2, '\'') : NULL;
  fault.subject = end ? arena_string(op->scratch, (Slice){start + 2, (size_t)(end - start - 2)}) : NULL;
  if (rule == RULE_INVALID_ATTRIBUTE_VALUE && op->attributes_stand_alone)
    fault.breach |= WHATEVER_THE_INPUTS;
  op->takes_help = fault_report(op->inference, fault, "%s", text_string(&message));
  op->mentioned = 0;
  text_free(&message);
}

static Breach settled_class(Op *op, RuleId rule) {
  if (op->breach != REJECTED_IF_SEEN)
    return op->breach;
  Fault as_shared = {rule, place_of_node(op->node), REJECTED, 0, NULL};
  return fault_is_rejected(op->inference, as_shared) ? REJECTED : TOLERATED;
}

bool op_fail(Op *op, RuleId rule, const char *format, ...) {
  Breach stated_class = op->breach;
  op->breach = settled_class(op, rule);
  bool is_warning = op->breach == TOLERATED || op->rests_on_symbols;
  bool is_overlooked = op->inference->is_reference && (op->breach != REJECTED || op->rests_on_symbols);
  op->takes_help = false;
  if (!is_overlooked && !op->has_failed && !(is_warning && op->has_warned)) {
    va_list arguments;
    va_start(arguments, format);
    report(op, rule, op->breach | (op->rests_on_symbols ? BY_SYMBOLS : 0), format, arguments);
    va_end(arguments);
    add_general_help(op, rule);
  }
  op->has_warned |= is_warning;
  op->has_failed |= !is_warning && !is_overlooked;
  op->breach = stated_class;
  op->rests_on_symbols = false;
  op->mentioned = 0;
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

void op_reference_refuses(Op *op, const char *format, ...) {
  op->takes_help = false;
  if (op->has_failed)
    return;
  va_list arguments;
  va_start(arguments, format);
  report(op, RULE_REFERENCE_REFUSES, REJECTED, format, arguments);
  va_end(arguments);
  op_help(op, "the node is valid, but onnx.checker's full check gets this wrong and may refuse the model");
}

void op_give_up(Op *op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  report(op, RULE_ANALYSIS_LIMIT, UNRUNNABLE, format, arguments);
  va_end(arguments);
  op_help(op, HELP_PAST_LIMIT);
}
