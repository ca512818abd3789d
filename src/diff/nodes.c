// The nodes that were added, removed or changed, and the weights whose values differ.
#include <inttypes.h>

#include "diff/diff.h"
#include "diff/match.h"
#include "ir/attribute_text.h"
#include "wire/tensor_reader.h"

typedef struct {
  Differences *differences;
  Matching matching;
  Arena *scratch;
  Text changes;      // of the node at hand
  bool *is_compared; // by the newer model's value index
} NodeComparison;

static void add_node_name(Text *text, const Node *node) {
  text_format(text, "%s '%s'", node->op_type->text, node_label(node)->text);
  if (node->graph->parent)
    text_format(text, " in the %s of '%s'", node->graph->attribute->name->text,
                node_label(node->graph->parent)->text);
  else if (node->graph->function)
    text_format(text, " in function '%s'", node->graph->function->name->text);
}

static Text *next_change(NodeComparison *comparison) {
  text_add(&comparison->changes, comparison->changes.bytes.count ? "; " : "");
  return &comparison->changes;
}

// The older model's file is closed by now, so only elements that are in memory are shown.
static void add_elements(Text *text, const Model *model, const Tensor *tensor, Arena *scratch) {
  int64_t count, integers[LIMIT_EXCERPT_ITEMS];
  double reals[LIMIT_EXCERPT_ITEMS];
  bool is_real = element_is_float(tensor_element(tensor));
  if (!tensor_count(tensor, &count) || count > (is_real ? 1 : LIMIT_EXCERPT_ITEMS) || tensor->is_external ||
      tensor->payload.is_stored ||
      (!is_real && !element_is_integer(tensor_element(tensor)) && tensor_element(tensor) != ELEMENT_BOOL))
    return;
  TensorReader *reader = tensor_open(model, tensor, scratch);
  size_t read = !reader   ? 0
                : is_real ? tensor_read_reals(reader, reals, (size_t)count)
                          : tensor_read_integers(reader, integers, (size_t)count);
  for (size_t i = 0; i < read; i++) {
    text_add(text, i ? "," : "{");
    if (is_real)
      text_format(text, tensor_element(tensor) == ELEMENT_DOUBLE ? "%.15g" : "%.7g", reals[i]);
    else
      text_format(text, "%" PRId64, integers[i]);
  }
  text_add(text, read ? "}" : "");
  tensor_close(reader);
}

static void add_operand(NodeComparison *comparison, int side, const Value *value) {
  Text *text = &comparison->changes;
  const Outline *outline = comparison->matching.outlines[side];
  const Tensor *tensor = constant_digest(outline, value) ? constant_tensor(value) : NULL;
  if (tensor) {
    add_tensor_type(text, tensor);
    add_elements(text, outline->model, tensor, comparison->scratch);
  } else if (constant_digest(outline, value) && value_producer(value)) {
    add_attribute_value(text, value->producer->attributes);
  } else {
    text_format(text, value ? "'%s'" : "left out", value ? value->name->text : "");
  }
}

static void compare_weights(NodeComparison *comparison, const Value *old, const Value *new) {
  const Outline *const *outlines = comparison->matching.outlines;
  Differences *differences = comparison->differences;
  bool is_known = comparison->is_compared[new->index];
  comparison->is_compared[new->index] = true;
  if (is_known ||
      !contents_differ(*constant_digest(outlines[OLD], old), *constant_digest(outlines[NEW], new)))
    return;
  text_format(&differences->words, "'%s' has other values", new->name->text);
  if (!slice_equals(name_slice(old->name), name_slice(new->name)))
    text_format(&differences->words, " than '%s' had", old->name->text);
  differences_add(differences, TOPIC_VALUES, "weight");
}

// Whether it comes from a node or an input that only one model has, which is told already.
static bool is_unpaired(const Matching *matching, int side, const Value *value) {
  if (!value || constant_digest(matching->outlines[side], value))
    return false;
  return value_producer(value) ? !partner_of(matching, side, value->producer)
                               : !matching->inputs[side][value->index];
}

// False if the newer one is another value, or a constant of another shape or with other settings.
static bool compare_operands(NodeComparison *comparison, const Value *old, const Value *new) {
  const Matching *matching = &comparison->matching;
  const Digest *was = constant_digest(matching->outlines[OLD], old),
               *is = constant_digest(matching->outlines[NEW], new);
  if (was && is && was->form == is->form && !is->is_small)
    compare_weights(comparison, old, new);
  if (was && is) {
    comparison->is_compared[new->index] = true;
    return was->form == is->form && !(is->is_small && contents_differ(*was, *is));
  }
  if (!old || !new)
    return !old && !new;
  if (is_unpaired(matching, OLD, old) || is_unpaired(matching, NEW, new))
    return true;
  if (was || is)
    return false;
  return value_producer(new) ? partner_of(matching, NEW, new->producer) == value_producer(old) &&
                                   old->position == new->position
                             : matching->inputs[NEW][new->index] == old;
}

static void tell_operand(NodeComparison *comparison, const Value *old, const Value *new) {
  text_add(&comparison->changes, " was ");
  add_operand(comparison, OLD, old);
  text_add(&comparison->changes, ", and is now ");
  add_operand(comparison, NEW, new);
}

static void compare_inputs(NodeComparison *comparison, const Node *old, const Node *new) {
  for (size_t i = 0, told = 0; i < old->input_count || i < new->input_count; i++) {
    const Value *was = i < old->input_count ? node_inputs(old)[i].value : NULL,
                *is = i < new->input_count ? node_inputs(new)[i].value : NULL;
    if (compare_operands(comparison, was, is) || told++ >= LIMIT_FOLDED_NAMES)
      continue;
    const Digest *constant = constant_digest(comparison->matching.outlines[NEW], is);
    text_format(next_change(comparison), "input %zu", i);
    if (constant)
      text_format(&comparison->changes, " ('%s')", is->name->text);
    tell_operand(comparison, was, is);
  }
}

static const Attribute *namesake(const Node *node, const Attribute *attribute) {
  return node->attribute_count <= LIMIT_SCHEMA_ITEMS ? node_attribute(node, attribute->name->bytes) : NULL;
}

static Digest attribute_digest(const Outline *outline, const Node *node, const Attribute *attribute) {
  return attribute ? node_outline(outline, node)->attributes[attribute - node->attributes] : (Digest){0};
}

static void compare_attribute(NodeComparison *comparison, const Node *const nodes[static 2],
                              const Attribute *const attributes[static 2]) {
  const Outline *const *outlines = comparison->matching.outlines;
  Digest was = attribute_digest(outlines[OLD], nodes[OLD], attributes[OLD]),
         is = attribute_digest(outlines[NEW], nodes[NEW], attributes[NEW]);
  if (was.form == is.form && !contents_differ(was, is))
    return;
  Text *text = next_change(comparison);
  text_add(text, attributes[attributes[NEW] != NULL]->name->text);
  if (was.form == is.form && !is.is_small) {
    text_add(text, " has other values");
    return;
  }
  for (int side = OLD; side <= NEW; side++) {
    text_add(text, side == OLD ? " was " : ", and is now ");
    if (!attributes[side]) {
      text_add(text, "not set");
      continue;
    }
    add_attribute_value(text, attributes[side]);
    if (attributes[side]->type == ATTRIBUTE_TENSOR && attributes[side]->tensors.count)
      add_elements(text, outlines[side]->model, attributes[side]->tensors.at, comparison->scratch);
  }
}

static void compare_pair(NodeComparison *comparison, const Node *old, const Node *new) {
  const Node *const nodes[] = {old, new};
  const Outline *const *outlines = comparison->matching.outlines;
  bool may_differ = node_outline(outlines[OLD], old)->label != node_outline(outlines[NEW], new)->label ||
                    outlines[NEW]->has_weights;
  for (size_t i = 0; may_differ && i < new->attribute_count &&i < LIMIT_SCHEMA_ITEMS; i++)
    compare_attribute(comparison, nodes,
                      (const Attribute *const[]){namesake(old, &new->attributes[i]), &new->attributes[i]});
  for (size_t i = 0; may_differ && i < old->attribute_count && i < LIMIT_SCHEMA_ITEMS; i++)
    if (!namesake(new, &old->attributes[i]))
      compare_attribute(comparison, nodes, (const Attribute *const[]){&old->attributes[i], NULL});
  compare_inputs(comparison, old, new);
  if (old->output_count != new->output_count)
    text_format(next_change(comparison), "it had %u output%s, and now has %u", old->output_count,
                PLURAL(old->output_count), new->output_count);
  if (!comparison->changes.bytes.count)
    return;
  text_add(&comparison->differences->words, "changed ");
  add_node_name(&comparison->differences->words, new);
  text_format(&comparison->differences->words, ": %s", text_string(&comparison->changes));
  text_clear(&comparison->changes);
  differences_add(comparison->differences, TOPIC_CHANGED, "node");
}

static void compare_outputs(void *context, const Declaration *old, const Declaration *new) {
  NodeComparison *comparison = context;
  Text *words = &comparison->differences->words;
  if (compare_operands(comparison, old->value, new->value))
    return;
  text_format(words, "output '%s'", new->name->text);
  if (value_producer(old->value) && value_producer(new->value) &&
      !constant_digest(comparison->matching.outlines[NEW], new->value)) {
    text_add(words, " came from ");
    add_node_name(words, old->value->producer);
    text_add(words, ", and now from ");
    add_node_name(words, new->value->producer);
  } else {
    tell_operand(comparison, old->value, new->value);
    text_add_slice(words, text_slice(&comparison->changes));
    text_clear(&comparison->changes);
  }
  differences_add(comparison->differences, TOPIC_CHANGED, "node");
}

// Those whose nodes have no partner, and those that nothing reads, go by their names.
static void compare_other_weights(NodeComparison *comparison) {
  const Outline *const *outlines = comparison->matching.outlines;
  Map named = map_new(comparison->scratch);
  for (int side = OLD; side <= NEW; side++) {
    Values values = outlines[side]->model->values;
    for (Value *value = values.at; value < values.at + values.count; value++) {
      const Digest *digest = constant_digest(outlines[side], value);
      bool is_open = digest && !digest->is_small && (side == OLD || !comparison->is_compared[value->index]);
      void **slot = is_open ? map_slot(&named, value->name->bytes, value->name->length) : NULL;
      if (slot && side == OLD)
        *slot = value;
      else if (slot && *slot && constant_digest(outlines[OLD], *slot)->form == digest->form)
        compare_weights(comparison, *slot, value);
    }
  }
}

void compare_nodes(Differences *differences, const Outline *old, const Outline *new) {
  Arena scratch = {.heap = differences->arena->heap};
  NodeComparison comparison = {differences,
                               match_models(old, new, &scratch),
                               &scratch,
                               {.heap = scratch.heap},
                               ARENA_NEW(&scratch, bool, new->model->values.count)};
  const Matching *matching = &comparison.matching;
  for (int side = OLD; side <= NEW; side++) {
    for (size_t i = 0; i < matching->outlines[side]->order.count && !scratch.heap->exhausted; i++) {
      const Node *node = matching->outlines[side]->order.at[i], *partner = partner_of(matching, side, node);
      if (partner && side == NEW)
        compare_pair(&comparison, partner, node);
      if (partner)
        continue;
      text_add(&differences->words, side == OLD ? "removed " : "added ");
      add_node_name(&differences->words, node);
      differences_add(differences, side == OLD ? TOPIC_REMOVED : TOPIC_ADDED, "node");
    }
  }
  for (size_t i = 0; i < matching->graphs.count && !scratch.heap->exhausted; i++)
    visit_ports(matching->graphs.at[i], false, &scratch, compare_outputs, &comparison);
  if (new->has_weights && !scratch.heap->exhausted)
    compare_other_weights(&comparison);
  text_free(&comparison.changes);
  arena_free(&scratch);
}
