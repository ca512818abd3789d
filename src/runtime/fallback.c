// The nodes that a target's device leaves to the CPU, and how often the data moves for them.
#include "ir/place.h"
#include "runtime/audit.h"
#include "runtime/node_kinds.h"

// The nodes of one operator that fall back for one reason.
typedef struct {
  const char *reason, *help;
  size_t crossings;
} FallbackGroup;

typedef struct FallenNode {
  const Node *node;
  FallbackGroup *group;
} FallenNode;

typedef struct ValueSide {
  FallbackGroup *group; // of its producer, if that falls back
  bool is_on_device, has_crossed;
} ValueSide;

static void add_reason(Text *text, const Refusal *refusal, const Obstacle *obstacle) {
  Mismatch mismatch = obstacle->mismatch;
  text_add(text, "no kernel");
  if (obstacle->limit) {
    text_add(text, " ");
    add_limit(text, obstacle->limit);
  } else if (mismatch.kind == MISMATCH_OPSET) {
    text_format(text, " at opset %d", (int)refusal->use->opset);
  } else if (mismatch.kind == MISMATCH_TYPES && refusal->use->node->schema) {
    text_add(text, " for ");
    add_refused_types(text, refusal);
  } else if (mismatch.attribute) {
    text_format(text, " for this '%s'", mismatch.attribute->name->text);
  } else if (mismatch.kind > MISMATCH_OPSET) {
    text_add(text, " for these operands and attributes");
  }
}

static FallbackGroup *group_of(Audit *audit, Partition *partition, const NodeUse *use,
                               const Obstacle *obstacle) {
  Arena *arena = audit->findings->arena;
  Refusal refusal = refusal_of_mismatch(use, obstacle);
  text_clear(&audit->message);
  add_operator(&audit->message, use->node);
  size_t start = audit->message.bytes.count;
  add_reason(&audit->message, &refusal, obstacle);
  Slice key = text_slice(&audit->message);
  void **slot = arena->heap->exhausted ? NULL : map_slot(&partition->groups, key.data, key.length);
  if (!slot || *slot)
    return slot ? *slot : NULL;
  FallbackGroup group = {.reason = arena_string(arena, (Slice){key.data + start, key.length - start})};
  text_clear(&audit->help);
  if (obstacle->limit)
    add_limit_help(&audit->help, obstacle->limit);
  else
    describe_mismatch(audit, &refusal, obstacle->op);
  group.help = arena_string(arena, text_slice(&audit->help));
  return *slot = group.reason && group.help ? arena_copy(arena, &group, 1, sizeof group) : NULL;
}

// If not, the runtime may work the result out when it loads the model.
static bool reads_dynamic_shape(const ValueTable *table, const Node *node) {
  const Value *output = node->output_count ? node_outputs(node)->value : NULL;
  Shape result = contents_as_shape(output && table->facts ? table->facts[output->index].contents : NULL);
  for (int i = 0; i < result.rank; i++)
    if (result.dims[i].kind == DIM_EXPRESSION &&
        dim_origin(table->types.algebra, result.dims[i]) == ORIGIN_INPUT)
      return true;
  return false;
}

// Whether the runtime will have a node of its own for it, which works on the model's data. Shape arithmetic
// stays on the CPU by choice, but a Shape that falls back has its whole input copied there.
static bool does_work(Audit *audit, const Node *node, bool falls_back) {
  if (node_reads_only_shape(node) && (!falls_back || !reads_dynamic_shape(audit->candidate.table, node)))
    return false;
  bool reads_data = node_is_random(node);
  for (size_t i = 0; i < node->input_count; i++)
    reads_data |= !optimiser_may_fold(&audit->optimiser, node_inputs(node)[i].value);
  if (!reads_data)
    return false;
  Elimination elimination = elimination_of_node(&audit->optimiser, node);
  return !elimination ||
         (elimination == ELIMINATION_REMOVABLE && !optimiser_may_merge(&audit->optimiser, node));
}

static bool counts(Audit *audit, Partition *partition, const Node *node, bool falls_back) {
  if (!partition->sides) {
    partition->sides = ARENA_NEW(&audit->arena, ValueSide, audit->candidate.model->values.count + 1);
    partition->groups = map_new(&audit->arena);
  }
  return partition->sides && does_work(audit, node, falls_back);
}

static void put_on_side(Partition *partition, const Node *node, FallbackGroup *group) {
  partition->use.on_device += !group;
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value)
      partition->sides[node_outputs(node)[i].value->index] = (ValueSide){group, !group, false};
}

void partition_add_on_device(Audit *audit, Partition *partition, const Node *node) {
  if (counts(audit, partition, node, false))
    put_on_side(partition, node, NULL);
}

void partition_add(Audit *audit, Partition *partition, const NodeUse *use, const Obstacle *off_device) {
  if (!counts(audit, partition, use->node, obstacle_exists(off_device)))
    return;
  FallbackGroup *group = obstacle_exists(off_device) ? group_of(audit, partition, use, off_device) : NULL;
  if (group)
    (void)VECTOR_PUSH(&audit->arena, partition->fallen, (FallenNode){use->node, group});
  put_on_side(partition, use->node, group);
}

static ValueSide side_of_node(const Partition *partition, const Node *node) {
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value)
      return partition->sides[node_outputs(node)[i].value->index];
  return (ValueSide){0};
}

// A value is copied once, however many nodes read it on the other side.
static void count_crossings(Partition *partition, const Node *node) {
  ValueSide reader = side_of_node(partition, node);
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    ValueSide *side = input ? &partition->sides[input->index] : NULL;
    FallbackGroup *group = !side || side->has_crossed ? NULL
                           : side->is_on_device       ? reader.group
                           : reader.is_on_device      ? side->group
                                                      : NULL;
    if (group) {
      side->has_crossed = true;
      group->crossings++;
      partition->use.crossings++;
    }
  }
}

static void report_fallen(Audit *audit, FallenNode fallen) {
  Findings *findings = audit->findings;
  const FallbackGroup *group = fallen.group;
  Cause cause = {group, NULL, audit->target, 0, RULE_TARGET_FALLBACK, 0};
  if (findings_repeat(findings, cause, place_of_node(fallen.node)))
    return;
  text_clear(&audit->message);
  add_operator(&audit->message, fallen.node);
  const char *name = text_string(&audit->message);
  Finding *finding =
      group->crossings
          ? findings_add(
                findings, RULE_TARGET_FALLBACK, place_of_node(fallen.node),
                "runs %s on the CPU, as its device has %s; the data crosses between the two %zu time%s", name,
                group->reason, group->crossings, PLURAL(group->crossings))
          : findings_add(findings, RULE_TARGET_FALLBACK, place_of_node(fallen.node),
                         "runs %s on the CPU, as its device has %s", name, group->reason);
  finding->speaker = audit->target->name;
  findings_help(findings, "%s", group->help);
  findings_key(findings, "%s %s", audit->target->name, name);
  findings_lead(findings, cause, "nodes");
}

void partition_report(Audit *audit, Partition *partition) {
  const Model *model = audit->candidate.model;
  size_t count = partition->fallen.count;
  Fallback *fallbacks = count ? ARENA_NEW(audit->findings->arena, Fallback, count) : NULL;
  if (!fallbacks)
    return;
  for (size_t g = 0; g < model->graphs.count; g++)
    for (size_t i = 0; i < model->graphs.at[g]->nodes.count; i++)
      count_crossings(partition, &model->graphs.at[g]->nodes.at[i]);
  for (size_t i = 0; i < count; i++) {
    FallenNode fallen = partition->fallen.at[i];
    fallbacks[i] = (Fallback){fallen.node, fallen.group->reason};
    if (audit->target->verdicts[RULE_TARGET_FALLBACK] != VERDICT_LOADS)
      report_fallen(audit, fallen);
  }
  partition->use.fallbacks.at = fallbacks;
  partition->use.fallbacks.count = count;
}
