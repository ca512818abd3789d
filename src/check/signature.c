// A node's operands and attributes against its schema.
#include "check/operator.h"

#include <strings.h>

#include "check/graph.h"
#include "schema/announced.h"

// One comparison of a node with a schema. The first is silent, and for a valid node it is the only one.
typedef struct {
  Checker *checker;
  const Node *node;
  const Schema *schema;
  const ResolvedOperator *op; // NULL if `schema` is another version than the node's
  size_t reports_left;        // 0 for a silent comparison
  size_t fault_count;
  bool has_oddity; // something that deserves a warning, but leaves the node usable
} Fit;

typedef struct {
  const char *word;
  const OperandSchemas *formal;
  const Operand *actual;
  size_t count;
  bool is_input;
} Side;

// Counts a fault, and says whether to report it.
static bool fault(Fit *fit) {
  fit->fault_count++;
  if (!fit->reports_left)
    return false;
  fit->reports_left--;
  return true;
}

static bool is_vendor(const Fit *fit) {
  return fit->schema->origin == SCHEMA_VENDOR;
}

static void help_with_schema(const Fit *fit, const char *advice) {
  const Schema *schema = fit->schema;

  findings_help(fit->checker->findings, "%s; see `onnxcheck schema %s%s%s --opset %d%s`", advice,
                schema->name, *schema->domain ? " --domain " : "", schema->domain, fit->node->opset,
                schema->origin == SCHEMA_CUSTOM ? " --schemas FILE" : "");
}

static void help_with_vendor_growth(const Fit *fit) {
  findings_help(fit->checker->findings,
                "a newer runtime may have added it; --target checks against a given one");
}

static bool allows_count(const OperandSchemas *formal, size_t count) {
  return count >= formal->fewest && count <= formal->most &&
         (!formal->allowed_counts || (count < 32 && formal->allowed_counts >> count & 1));
}

static void add_allowed_counts(Text *text, const OperandSchemas *formal) {
  if (formal->allowed_counts) {
    for (uint32_t count = 0, rest = formal->allowed_counts; rest; count++, rest >>= 1)
      if (rest & 1)
        text_format(text, "%s%u", !text->bytes.count ? "" : rest == 1 ? " or " : ", ", count);
  } else if (formal->fewest == formal->most) {
    text_format(text, "%u", formal->fewest);
  } else if (formal->most >= SCHEMA_UNBOUNDED) {
    text_format(text, "at least %u", formal->fewest);
  } else {
    text_format(text, "%u %s %u", formal->fewest, formal->most == formal->fewest + 1 ? "or" : "to",
                formal->most);
  }
}

static void report_count(const Fit *fit, const Side *side) {
  Findings *findings = fit->checker->findings;
  bool may_be_new = is_vendor(fit) && side->count > side->formal->most;
  RuleId rule = side->is_input ? RULE_WRONG_INPUT_COUNT : RULE_WRONG_OUTPUT_COUNT;
  Text text = {.heap = fit->checker->heap};
  add_allowed_counts(&text, side->formal);
  findings_add(findings, may_be_new ? RULE_VENDOR_SCHEMA_MISMATCH : rule, place_of_node(fit->node),
               "%s has %zu %s%s, but %s %s", fit->schema->name, side->count, side->word, PLURAL(side->count),
               side->is_input ? "takes" : "gives", text_string(&text));
  text_clear(&text);
  const OperandSchema *missing = schema_operand(side->formal, side->count);
  if (side->count < side->formal->fewest && missing)
    text_format(&text, "add %s '%s'", side->word, missing->name);
  else if (side->count > side->formal->most)
    text_format(&text, "remove the extra %ss%s", side->word,
                side->actual[side->count - 1].name->length ? "" : ", since even an empty name counts");
  else
    text_format(&text, "list one of those numbers of %ss", side->word);
  if (may_be_new)
    help_with_vendor_growth(fit);
  else
    help_with_schema(fit, text_string(&text));
  text_free(&text);
}

static void check_empty_operand(Fit *fit, const Side *side, size_t position) {
  const OperandSchema *formal = schema_operand(side->formal, position);
  // Gradient's variadic outputs are each optional, which only the text of its specification says.
  if (!formal || formal->option == OPERAND_OPTIONAL || (!side->is_input && node_is_gradient(fit->node)))
    return;
  bool is_variadic = formal->option == OPERAND_VARIADIC, is_harmless = is_variadic && !side->is_input;
  fit->has_oddity |= is_harmless;
  if (is_harmless ? !fit->reports_left : !fault(fit))
    return;
  Checker *checker = fit->checker;
  findings_add(checker->findings, RULE_EMPTY_OPERAND,
               side->is_input ? place_of_input(fit->node, position) : place_of_output(fit->node, position),
               "%s %zu ('%s') of %s has an empty name, but is not optional", side->word, position,
               formal->name, fit->schema->name);
  findings_help(checker->findings, "%s",
                !side->is_input ? "name it, even if nothing reads it"
                : is_variadic   ? "name a value, or remove the entry"
                                : "name a value; only optional inputs can be left empty");
  if (is_harmless || (is_variadic && is_vendor(fit)))
    tolerate(checker);
  else if (is_variadic)
    tolerate_if_unused(checker, NULL);
}

static inline void check_side(Fit *fit, Side side) {
  if (!allows_count(side.formal, side.count) && fault(fit))
    report_count(fit, &side);
  for (size_t i = 0; i < side.count; i++)
    if (!side.actual[i].name->length)
      check_empty_operand(fit, &side, i);
}

static const AttributeSchema *formal_attribute(const Fit *fit, const Name *name) {
  if (!fit->op)
    return schema_attribute(fit->schema, name_slice(name));
  for (size_t i = 0; i < fit->schema->attribute_count; i++)
    if (fit->op->attribute_names[i] == name)
      return &fit->schema->attributes[i];
  return NULL;
}

static Suggestion nearest_attribute(const Fit *fit, const Name *name) {
  Suggestion suggestion = suggestion_for(name_slice(name));
  for (size_t i = 0; i < fit->schema->attribute_count; i++)
    if (!offer_within_budget(fit->checker, &suggestion, slice_of(fit->schema->attributes[i].name)))
      break;
  return suggestion;
}

static const Schema *next_version(const Fit *fit, int64_t opset) {
  return schemas_next(fit->checker->schemas, slice_of(fit->schema->domain), slice_of(fit->schema->name),
                      opset);
}

// The nearest version that has the attribute, a later one for choice; or NULL.
static const Schema *version_with_attribute(const Fit *fit, const Name *name) {
  const Schema *found = NULL;
  for (const Schema *version = next_version(fit, 0); version; version = next_version(fit, version->since)) {
    if (schema_attribute(version, name_slice(name)))
      found = version;
    if (found && found->since > fit->schema->since)
      break;
  }
  return found;
}

// The position of the input that took the place of an attribute of that name, or -1.
static int input_named(const Schema *schema, const Name *name) {
  for (uint32_t i = 0; i < schema->inputs.count; i++)
    if (name->length == strlen(schema->inputs.at[i].name) &&
        !strcasecmp(name->bytes, schema->inputs.at[i].name))
      return (int)i;
  return -1;
}

static bool report_version_attribute(const Fit *fit, const Attribute *attribute) {
  const Schema *other = version_with_attribute(fit, attribute->name);
  if (!other)
    return false;
  Findings *findings = fit->checker->findings;
  Place place = place_of_attribute(fit->node, attribute);
  const char *op = fit->schema->name, *name = attribute->name->text;
  if (other->since > fit->schema->since) {
    findings_add(findings, RULE_UNKNOWN_ATTRIBUTE, place,
                 "%s has no attribute '%s' in opset %d; it came with opset %d", op, name, fit->node->opset,
                 other->since);
    findings_help(findings, "convert the model to opset %d or later, or remove the attribute", other->since);
    return true;
  }
  int32_t gone = next_version(fit, other->since)->since;
  int position = input_named(fit->schema, attribute->name);
  if (position < 0) {
    findings_add(findings, RULE_UNKNOWN_ATTRIBUTE, place, "%s has no attribute '%s' from opset %d on", op,
                 name, gone);
    findings_help(findings, "convert the node; raising the opset number alone is not enough");
    return true;
  }
  findings_add(findings, RULE_ATTRIBUTE_BECAME_INPUT, place,
               "%s takes '%s' as an input from opset %d on, not as an attribute", op, name, gone);
  findings_help(findings,
                "pass it as input %d, or go back to opset %d and let onnx.version_converter raise it",
                position, gone - 1);
  return true;
}

static bool report_announced_attribute(const Fit *fit, const Attribute *attribute) {
  int since = announced_attribute_opset(fit->schema, name_slice(attribute->name));
  if (!since)
    return false;
  Findings *findings = fit->checker->findings;
  findings_add(findings, RULE_UNKNOWN_ATTRIBUTE, place_of_attribute(fit->node, attribute),
               "%s has no attribute '%s' in onnx %s; onnx " ANNOUNCED_RELEASE " adds it to opset %d",
               fit->schema->name, attribute->name->text, schemas_onnx_release(), since)
      ->evidence.is_announced = fit->node->opset >= since;
  if (fit->node->opset >= since)
    findings_help(findings,
                  "the node went unchecked; only tools and runtimes that are built on onnx " ANNOUNCED_RELEASE
                  " take it");
  else
    findings_help(findings, "export the model for opset %d or later", since);
  return true;
}

static void report_unknown_attribute(const Fit *fit, const Attribute *attribute) {
  if (fit->schema->origin == SCHEMA_STANDARD &&
      (report_announced_attribute(fit, attribute) || report_version_attribute(fit, attribute)))
    return;
  Checker *checker = fit->checker;
  findings_add(checker->findings, is_vendor(fit) ? RULE_VENDOR_SCHEMA_MISMATCH : RULE_UNKNOWN_ATTRIBUTE,
               place_of_attribute(fit->node, attribute), "%s has no attribute '%s'", fit->schema->name,
               attribute->name->text);
  Suggestion suggestion = nearest_attribute(fit, attribute->name);
  if (help_with_suggestion(checker, &suggestion))
    return;
  if (is_vendor(fit))
    help_with_vendor_growth(fit);
  else
    help_with_schema(fit, "remove it");
}

static bool lacks_message(const Attribute *attribute) {
  enum {
    MESSAGES = 1 << ATTRIBUTE_TENSOR | 1 << ATTRIBUTE_SPARSE_TENSOR | 1 << ATTRIBUTE_GRAPH |
               1 << ATTRIBUTE_TYPE_PROTO
  };
  return MESSAGES >> attribute->type & 1 && !attribute->fields && !attribute->reference;
}

static bool is_free_to_have(const Schema *schema, const Name *attribute) {
  return schema->takes_any_attribute || schema_attribute_is_internal(name_slice(attribute));
}

static void check_attribute(Fit *fit, const Attribute *attribute, const AttributeSchema *formal) {
  Findings *findings = fit->checker->findings;
  if (!formal) {
    if (!is_free_to_have(fit->schema, attribute->name) && fault(fit))
      report_unknown_attribute(fit, attribute);
  } else if (attribute->type != formal->type) {
    if (!fault(fit))
      return;
    findings_add(findings, RULE_WRONG_ATTRIBUTE_TYPE, place_of_attribute(fit->node, attribute),
                 "attribute '%s' of %s must have type %s, but has type %s", formal->name, fit->schema->name,
                 attribute_type_name(formal->type), attribute_type_name(attribute->type));
    help_with_schema(fit, formal->type == ATTRIBUTE_FLOAT && attribute->type == ATTRIBUTE_INT
                              ? "write the number with a decimal point"
                              : "store the value with that type");
  } else if (lacks_message(attribute) && fault(fit)) {
    findings_add(findings, RULE_MALFORMED_ATTRIBUTE, place_of_attribute(fit->node, attribute),
                 "attribute '%s' states type %s, but holds no value", formal->name,
                 attribute_type_name(formal->type));
    findings_help(findings, "give it a value");
  }
}

// Whether the node has the attribute, or an unknown one that is a misspelling of it or has no name.
static bool is_attempted(const Fit *fit, const AttributeSchema *formal) {
  for (size_t i = 0; i < fit->node->attribute_count; i++) {
    const Name *name = fit->node->attributes[i].name;
    const AttributeSchema *known = formal_attribute(fit, name);
    if (known == formal || !name->length)
      return true;
    // The misspelling must be an error itself, to stand for the missing attribute.
    bool is_error = !known && !is_vendor(fit) && !is_free_to_have(fit->schema, name);
    if (is_error && fit->reports_left && nearest_attribute(fit, name).best.data == formal->name)
      return true;
  }
  return false;
}

static void check_required_attributes(Fit *fit) {
  for (size_t i = 0; i < fit->schema->attribute_count; i++) {
    const AttributeSchema *formal = &fit->schema->attributes[i];
    if (!formal->is_required || is_attempted(fit, formal) || !fault(fit))
      continue;
    findings_add(fit->checker->findings, RULE_MISSING_ATTRIBUTE, place_of_node(fit->node),
                 "%s needs attribute '%s', of type %s", fit->schema->name, formal->name,
                 attribute_type_name(formal->type));
    findings_about(fit->checker->findings, formal->name);
    help_with_schema(fit, "add it");
  }
}

static void compare(Fit *fit) {
  const Node *node = fit->node;
  size_t required_count = 0;
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    const AttributeSchema *formal = formal_attribute(fit, attribute->name);
    required_count += formal && formal->is_required;
    if (attribute_is_well_formed(attribute))
      check_attribute(fit, attribute, formal);
  }
  check_side(fit, (Side){"input", &fit->schema->inputs, node_inputs(node), node->input_count, true});
  check_side(fit, (Side){"output", &fit->schema->outputs, node_outputs(node), node->output_count, false});
  // A repeated attribute, which has made the node faulty already, spoils the count.
  if (!fit->op || required_count != fit->op->required_count || node->is_faulty)
    check_required_attributes(fit);
}

// The nearest other version of the operator that the node fits, or NULL.
static const Schema *fitting_version(const Fit *failed) {
  const Schema *found = NULL;
  for (const Schema *version = next_version(failed, 0); version;
       version = next_version(failed, version->since)) {
    Fit fit = {.checker = failed->checker, .node = failed->node, .schema = version};
    compare(&fit);
    if (!fit.fault_count && !version->is_deprecated)
      found = version;
    if (found && found->since > failed->schema->since)
      break;
  }
  return found;
}

// A node that was written for another opset has one fault, however many ways it shows.
static void explain(Fit fit) {
  enum { OLDEST_OPSET_IN_USE = 7 }; // runtimes have dropped the older ones
  Findings *findings = fit.checker->findings;
  const Schema *fitting =
      fit.fault_count && fit.schema->origin == SCHEMA_STANDARD ? fitting_version(&fit) : NULL;
  fit.reports_left = fitting ? 1 : SIZE_MAX;
  size_t first = findings->all.count;
  compare(&fit);
  // onnx.checker does not know these, and a runtime meets them only if their function is called.
  for (size_t i = first; is_vendor(&fit) && i < findings->all.count; i++)
    findings->all.at[i]->is_harmless_unused = true;
  const Finding *last = findings_last(findings);
  if (!fitting || last->rule == RULE_UNKNOWN_ATTRIBUTE || last->rule == RULE_ATTRIBUTE_BECAME_INPUT)
    return;
  const Schema *after = next_version(&fit, fitting->since);
  bool is_older = fitting->since < fit.schema->since && after;
  int opset = is_older ? after->since - 1 : fitting->since;
  if (!is_older || *fitting->domain || opset >= OLDEST_OPSET_IN_USE)
    findings_help(findings, "%s; or use opset %d, where the node fits as it is", last->help ? last->help : "",
                  opset);
}

// Other operators keep binary data in strings, and inference checks the strings that it has a list for.
static void check_text_attributes(const Fit *fit) {
  for (size_t i = 0; i < fit->node->attribute_count; i++) {
    const Attribute *attribute = &fit->node->attributes[i];
    if (attribute->type != ATTRIBUTE_STRING && attribute->type != ATTRIBUTE_STRINGS)
      continue;
    const AttributeSchema *formal = formal_attribute(fit, attribute->name);
    if (formal && !formal->allowed.count)
      check_attribute_strings(fit->checker, fit->node, attribute);
  }
}

bool check_signature(Checker *checker, const Node *node, const ResolvedOperator *op) {
  Fit fit = {.checker = checker, .node = node, .schema = op->schema, .op = op};
  compare(&fit);
  bool is_exempt = op->status == OPERATOR_DEPRECATED || op->status == OPERATOR_EXPERIMENTAL;
  if ((fit.fault_count || fit.has_oddity) && !is_exempt)
    explain(fit);
  if (op->schema->origin == SCHEMA_STANDARD)
    check_text_attributes(&fit);
  return !fit.fault_count;
}
