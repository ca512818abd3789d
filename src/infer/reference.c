// The reference pass, which knows no more than onnx.checker does, and so tells which faults that rejects.
#include "infer/inference.h"
#include "ir/place.h"

// A node whose output onnx.checker gives another shape than a run does.
typedef struct {
  const Node *node;
  size_t first_finding; // those from here on may be no more than its consequences
} Dispute;

typedef struct ReferencePass {
  Inference inference;
  InferSettings settings;
  ValueTable table;
  Findings findings;
  VECTOR(Dispute) disputes;
} ReferencePass;

const Inference *reference_pass(Inference *inference) {
  if (inference->reference)
    return &inference->reference->inference;
  ReferencePass *pass = inference->reference = ARENA_NEW(inference->arena, ReferencePass, 1);
  if (!pass)
    return NULL;
  pass->findings = findings_new(inference->arena);
  pass->settings = (InferSettings){.find_rules = inference->settings->find_rules,
                                   .rules = inference->settings->rules,
                                   .schemas = inference->settings->schemas};
  pass->inference = (Inference){.model = inference->model,
                                .table = &pass->table,
                                .findings = &pass->findings,
                                .is_reference = true,
                                .settings = &pass->settings,
                                .reference = pass};
  walk_model(&pass->inference);
  return &pass->inference;
}

void note_dispute(Inference *inference, const Node *node) {
  inference->side_effects++;
  if (inference->is_reference) {
    Dispute dispute = {node, inference->findings->all.count};
    (void)VECTOR_PUSH(inference->arena, inference->reference->disputes, dispute);
  } else if (!inference->situation.reference_is_silent) {
    reference_pass(inference);
  }
}

// Stands for any dispute, where a value may come from one by way of a subgraph or a call.
static const Node any_dispute;

static const Node *dispute_behind(const Node *const *origins, const Map *disputed, const Node *node) {
  if (map_get(disputed, &node, sizeof(const Node *)))
    return node;
  for (size_t i = 0; i < node->input_count; i++)
    if (node_inputs(node)[i].value && origins[node_inputs(node)[i].value->index])
      return origins[node_inputs(node)[i].value->index];
  bool has_body = node->function;
  for (size_t i = 0; i < node->attribute_count; i++)
    has_body |= attribute_graph_count(&node->attributes[i]) > 0;
  return has_body ? &any_dispute : NULL;
}

// By value: the disputed node that it follows from, or NULL. Fills `disputed`.
static const Node *const *trace_disputes(const Inference *inference, Map *disputed) {
  const Model *model = inference->model;
  for (size_t i = 0; i < inference->reference->disputes.count; i++) {
    Dispute *dispute = &inference->reference->disputes.at[i];
    void **slot = map_slot(disputed, &dispute->node, sizeof(const Node *));
    if (slot)
      *slot = dispute;
  }
  const Node **origins = ARENA_NEW(inference->arena, const Node *, model->values.count + 1);
  for (size_t g = 0; origins && g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    for (size_t i = 0; graph->role != GRAPH_MAIN && i < graph->inputs.count; i++)
      if (graph->inputs.at[i].value)
        origins[graph->inputs.at[i].value->index] = &any_dispute;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const Node *node = graph_node_in_order(graph, i), *origin = dispute_behind(origins, disputed, node);
      for (size_t j = 0; j < node->output_count; j++)
        if (node_outputs(node)[j].value)
          origins[node_outputs(node)[j].value->index] = origin;
    }
  }
  return origins;
}

// `refused` maps each disputed node to the first fault that follows from it.
static void report_disputes(Inference *inference, Map *refused) {
  Findings *findings = inference->findings;
  // What onnx.checker comes to refuse is not tolerated.
  for (size_t i = 0; i < findings->all.count; i++) {
    Finding *finding = findings->all.at[i];
    if (finding->evidence.is_tolerated && map_get(refused, &finding->place.node, sizeof(const Node *))) {
      finding->rule = RULE_REFERENCE_REFUSES;
      finding->evidence = (Evidence){.is_inferred = true, .is_rejected = true};
    }
  }
  for (size_t i = 0; i < inference->reference->disputes.count; i++) {
    const Node *node = inference->reference->disputes.at[i].node;
    void **slot = map_slot(refused, &node, sizeof(const Node *));
    const Finding *consequence = slot ? *slot : NULL;
    if (!consequence)
      continue;
    *slot = NULL;
    findings_add(findings, RULE_REFERENCE_REFUSES, place_of_node(node),
                 "onnx.checker infers another shape for %s than a run gives, and so finds that %s",
                 node->op_type->text, consequence->statement)
        ->evidence = (Evidence){.is_inferred = true,
                                .is_rejected = true,
                                .stops_inference = consequence->rule != RULE_DECLARED_SHAPE_MISMATCH};
    findings_help(findings,
                  "its full check will refuse the model at %s; to pass, write this node another way, such as "
                  "with explicit pads, axes or sizes",
                  place_path(inference->arena, consequence->place));
    const void *likeness[] = {&any_dispute, node->op_type};
    findings_liken(findings, (Slice){(const char *)likeness, sizeof likeness});
  }
}

// A warning makes what follows it unknown, which can hide a fault that onnx.checker rejects the model for.
// After an error, what the reference pass finds may only follow from that.
void finish_reference_pass(Inference *inference) {
  const ReferencePass *pass = inference->has_error ? NULL : inference->reference;
  if (!pass)
    return;
  Map refused = map_new(inference->arena), disputed = map_new(inference->arena);
  const Node *const *origins = pass->disputes.count ? trace_disputes(inference, &disputed) : NULL;
  for (size_t i = 0, met = 0; i < pass->findings.all.count; i++) {
    Finding *finding = pass->findings.all.at[i];
    while (met < pass->disputes.count && pass->disputes.at[met].first_finding <= i)
      met++;
    if (judge(finding->rule, finding->evidence).severity != ONNXCHECK_ERROR)
      continue;
    const Node *node = finding->place.node;
    const Node *origin = !met || !origins ? NULL
                         : node           ? dispute_behind(origins, &disputed, node)
                                          : &any_dispute;
    if (!origin) {
      findings_push(inference->findings, finding);
      continue;
    }
    origin = origin == &any_dispute ? pass->disputes.at[met - 1].node : origin;
    void **slot = map_slot(&refused, &origin, sizeof(const Node *));
    if (slot && !*slot)
      *slot = finding;
  }
  if (pass->disputes.count)
    report_disputes(inference, &refused);
}
