// The nodes that were added, removed or changed, and the weights whose values differ.
#include "diff/changes.h"
#include "diff/diff.h"

typedef struct {
  Differences *differences;
  const Matching *matching;
  Arena *scratch;
  Text changes;      // of the node at hand
  bool *is_compared; // by the newer model's value index
  bool *is_tied;     // the same: it is read in place of several weights
  Map compared_pairs;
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

static void compare_weights(NodeComparison *comparison, const Value *old, const Value *new) {
  const Outline *const *outlines = comparison->matching->outlines;
  Differences *differences = comparison->differences;
  comparison->is_compared[new->index] = true;
  if (!contents_differ(*constant_digest(outlines[OLD], old), *constant_digest(outlines[NEW], new)))
    return;
  const Value *pair[] = {old, new};
  void **slot = map_slot(&comparison->compared_pairs, (const void *)pair, sizeof pair);
  if (!slot || *slot)
    return;
  *slot = comparison;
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

// The value that enters a chain of such nodes, each with one input.
static const Value *before_unpaired(const Matching *matching, int side, const Value *value) {
  for (size_t step = 0;
       step < LIMIT_COMPARED_ITEMS && is_unpaired(matching, side, value) && value_producer(value) &&
       value->producer->input_count == 1 && node_inputs(value->producer)->value;
       step++)
    value = node_inputs(value->producer)->value;
  return value;
}

// A node that was added or removed must not hide that another value now goes in.
static void look_past_unpaired(const Matching *matching, const Value *values[static 2]) {
  const Value *old = before_unpaired(matching, OLD, values[OLD]),
              *new = before_unpaired(matching, NEW, values[NEW]);
  const Digest *was = constant_digest(matching->outlines[OLD], old),
               *is = constant_digest(matching->outlines[NEW], new);
  if (was && is ? was->form == is->form : !was && !is) {
    values[OLD] = old;
    values[NEW] = new;
  }
}

// False if the newer one is another value, or a constant of another shape or with other settings.
static bool compare_operands(NodeComparison *comparison, const Value *old, const Value *new) {
  const Matching *matching = comparison->matching;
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

// Where the values were read, they tell whether it matters.
static bool is_newly_tied(const NodeComparison *comparison, const Value *old, const Value *new) {
  const Outline *const *outlines = comparison->matching->outlines;
  return new && comparison->is_tied[new->index] &&
         !outlines[NEW]->has_weights &&constant_digest(outlines[OLD], old) &&
         !slice_equals(name_slice(old->name), name_slice(new->name));
}

static void compare_inputs(NodeComparison *comparison, const Node *old, const Node *new) {
  for (size_t i = 0, told = 0; i < old->input_count || i < new->input_count; i++) {
    const Value *values[] = {input_value(old, i), input_value(new, i)};
    look_past_unpaired(comparison->matching, values);
    bool is_alike = compare_operands(comparison, values[OLD], values[NEW]);
    if ((is_alike && !is_newly_tied(comparison, values[OLD], values[NEW])) || told++ >= LIMIT_FOLDED_NAMES)
      continue;
    Text *text = next_change(comparison);
    text_format(text, "input %zu", i);
    if (is_alike) {
      text_format(text, " was '%s', and is now '%s', which it shares with another node",
                  values[OLD]->name->text, values[NEW]->name->text);
      continue;
    }
    if (constant_digest(comparison->matching->outlines[NEW], values[NEW]))
      text_format(text, " ('%s')", values[NEW]->name->text);
    add_operand_change(text, comparison->matching->outlines, values, comparison->scratch);
  }
}

static void find_tied_weights(NodeComparison *comparison) {
  const Matching *matching = comparison->matching;
  const Outline *outline = matching->outlines[NEW];
  const Value **replaced = ARENA_NEW(comparison->scratch, const Value *, outline->model->values.count);
  for (size_t n = 0; n < outline->order.count && !comparison->scratch->heap->exhausted; n++) {
    const Node *node = outline->order.at[n], *partner = partner_of(matching, NEW, node);
    for (size_t i = 0; partner && i < node->input_count; i++) {
      const Value *old = input_value(partner, i), *new = input_value(node, i);
      const Digest *is = constant_digest(outline, new);
      if (!is || is->is_small || !constant_digest(matching->outlines[OLD], old))
        continue;
      comparison->is_tied[new->index] |= replaced[new->index] && replaced[new->index] != old;
      replaced[new->index] = old;
    }
  }
}

// Among too many to search, only one at the same position is found.
static const Attribute *namesake(const Node *node, const Node *owner, size_t position) {
  const Name *name = owner->attributes[position].name;
  if (node->attribute_count <= LIMIT_SCHEMA_ITEMS)
    return node_attribute(node, name->bytes);
  bool is_there = position < node->attribute_count &&
                  slice_equals(name_slice(node->attributes[position].name), name_slice(name));
  return is_there ? &node->attributes[position] : NULL;
}

static AttributeState state_of(const Outline *outline, const Node *node, const Attribute *attribute) {
  return attribute ? (AttributeState){attribute,
                                      node_outline(outline, node)->attributes[attribute - node->attributes]}
                   : (AttributeState){0};
}

static void compare_attribute(NodeComparison *comparison, const Node *const nodes[static 2],
                              const Attribute *const attributes[static 2]) {
  const Outline *const *outlines = comparison->matching->outlines;
  AttributeState states[] = {state_of(outlines[OLD], nodes[OLD], attributes[OLD]),
                             state_of(outlines[NEW], nodes[NEW], attributes[NEW])};
  if (attributes_differ(states))
    add_attribute_change(next_change(comparison), outlines, states, comparison->scratch);
}

static unsigned count_outputs(const Node *node) {
  unsigned count = node->output_count;
  while (count && !node_outputs(node)[count - 1].value)
    count--;
  return count;
}

static void compare_pair(NodeComparison *comparison, const Node *old, const Node *new) {
  const Node *const nodes[] = {old, new};
  const Outline *const *outlines = comparison->matching->outlines;
  bool may_differ = node_outline(outlines[OLD], old)->label != node_outline(outlines[NEW], new)->label ||
                    outlines[NEW]->has_weights || old->opset != new->opset;
  for (size_t i = 0; may_differ && i < new->attribute_count; i++)
    compare_attribute(comparison, nodes,
                      (const Attribute *const[]){namesake(old, new, i), &new->attributes[i]});
  for (size_t i = 0; may_differ && i < old->attribute_count; i++)
    if (!namesake(new, old, i))
      compare_attribute(comparison, nodes, (const Attribute *const[]){&old->attributes[i], NULL});
  compare_inputs(comparison, old, new);
  if (count_outputs(old) != count_outputs(new))
    text_format(next_change(comparison), "it had %u output%s, and now has %u", count_outputs(old),
                PLURAL(count_outputs(old)), count_outputs(new));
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
      !constant_digest(comparison->matching->outlines[NEW], new->value)) {
    text_add(words, " came from ");
    add_node_name(words, old->value->producer);
    text_add(words, ", and now from ");
    add_node_name(words, new->value->producer);
  } else {
    add_operand_change(words, comparison->matching->outlines, (const Value *const[]){old->value, new->value},
                       comparison->scratch);
  }
  differences_add(comparison->differences, TOPIC_CHANGED, "node");
}

// Those whose nodes have no partner, and those that nothing reads, go by their names.
static void compare_other_weights(NodeComparison *comparison) {
  const Outline *const *outlines = comparison->matching->outlines;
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

void compare_nodes(Differences *differences, const Matching *matching, Arena *scratch) {
  const Outline *new = matching->outlines[NEW];
  NodeComparison comparison = {differences,
                               matching,
                               scratch,
                               {.heap = scratch->heap},
                               ARENA_NEW(scratch, bool, new->model->values.count),
                               ARENA_NEW(scratch, bool, new->model->values.count),
                               map_new(scratch)};
  if (!comparison.is_compared || !comparison.is_tied)
    return;
  find_tied_weights(&comparison);
  for (int side = OLD; side <= NEW; side++) {
    for (size_t i = 0; i < matching->outlines[side]->order.count && !scratch->heap->exhausted; i++) {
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
  for (size_t i = 0; i < matching->graphs.count && !scratch->heap->exhausted; i++)
    visit_ports(matching->graphs.at[i], false, scratch, compare_outputs, &comparison);
  if (new->has_weights && !scratch->heap->exhausted)
    compare_other_weights(&comparison);
  text_free(&comparison.changes);
}
