// Holding a model against one target: its versions, then its nodes, then its element types.
#include "runtime/audit.h"

#include "ir/place.h"
#include "runtime/likes.h"
#include "runtime/references.h"

typedef struct {
  Audit *audit;
  Map imports;           // from a domain to the model's last import of it
  Map functions;         // by domain and name; filled when first needed
  Provision *provisions; // by schema id
  bool *is_taken;        // by class of like nodes, with no obstacle at all
  References references;
  Partition partition;

  // Of the last node, since most nodes share their domain.
  const Name *domain;
  const OpsetImport *import;
  bool is_domain_refused;
} NodeAudit;

// Runtimes differ on a call whose overload is missing, and unknown-overload reports it.
static bool calls_function(NodeAudit *walk, const Node *node) {
  const Model *model = walk->audit->candidate.model;
  if (node->function || node->schema)
    return node->function;
  for (size_t i = walk->functions.values.count ? model->functions.count : 0; i < model->functions.count;
       i++) {
    const Name *key[] = {model->functions.at[i].domain, model->functions.at[i].name};
    void **slot = map_slot(&walk->functions, key, sizeof key);
    if (slot)
      *slot = model->functions.at[i].body;
  }
  const Name *key[] = {node->domain, node->op_type};
  return map_get(&walk->functions, key, sizeof key);
}

static void enter_domain(NodeAudit *walk, const Name *domain) {
  const Target *target = walk->audit->target;
  Slice key = schema_domain_key(name_slice(domain));
  Verdict verdict = target->verdicts[RULE_TARGET_OPSET_VERSION];
  walk->domain = domain;
  walk->import = map_get(&walk->imports, key.data, key.length);
  walk->is_domain_refused = walk->import && !takes_import(target, walk->import) && verdict != VERDICT_LOADS &&
                            verdict != VERDICT_UNSURE;
}

// Each node counts for a device, and a release with no profile has a second provision.
static bool shares_proofs(const Audit *audit) {
  return audit->candidate.proven && !audit->target->fallback && !audit->target->older &&
         !audit->target->newer;
}

static Provision *provision_for(NodeAudit *walk, const Node *node, Provision *spare) {
  const Audit *audit = walk->audit;
  Provision *provision = node->schema ? &walk->provisions[node->schema->id] : spare;
  if (node->schema && provision->is_looked_up)
    return provision;
  *provision = provision_of(audit->candidate.catalog, audit->target, node);
  const Provision *proven =
      node->schema && shares_proofs(audit) ? &audit->candidate.proven[node->schema->id] : NULL;
  provision->is_proven = proven && proven->is_looked_up && proven->own.op == provision->own.op &&
                         proven->own.limits == provision->own.limits &&
                         proven->restricted_by == provision->restricted_by;
  return provision;
}

static void keep_proofs(const NodeAudit *walk) {
  const Candidate *candidate = &walk->audit->candidate;
  size_t count = shares_proofs(walk->audit) ? schemas_count(candidate->schemas) : 0;
  for (size_t id = 0; id < count; id++)
    if (walk->provisions[id].is_looked_up && !walk->provisions[id].has_obstacle)
      candidate->proven[id] = walk->provisions[id];
}

// Whether the structural check has already refused the operator itself.
static bool is_unknown_to_onnx(const Node *node) {
  if (node->schema)
    return node->schema->is_deprecated && node->schema->origin == SCHEMA_STANDARD;
  bool is_reserved = domain_is_default(node->domain) || name_is(node->domain, "ai.onnx.ml");
  return is_reserved && !schemas_is_experimental(name_slice(node->domain), name_slice(node->op_type));
}

// ONNX goes by the highest of several imports, so it has not seen this.
static bool predates_operator(const Audit *audit, const NodeUse *use) {
  const Node *node = use->node;
  return use->opset < node->opset && node->schema && !node->graph->function &&
         !schemas_find(audit->candidate.schemas, name_slice(node->domain), name_slice(node->op_type),
                       use->opset);
}

// False if the target refuses to load it.
static bool check_use(NodeAudit *walk, Provision *provision, const NodeUse *use, Placement *placement) {
  Audit *audit = walk->audit;
  const Target *target = audit->target;
  *placement = place_node(&audit->inspector, target, provision, use);
  Obstacle *refusal = &placement->refusal;
  if (!obstacle_exists(refusal) && target->older && target->newer) {
    Provision newer = provision_of(audit->candidate.catalog, target->newer, use->node);
    *refusal = place_node(&audit->inspector, target->newer, &newer, use).refusal;
  }
  if (refusal->mismatch.kind == MISMATCH_NONE && predates_operator(audit, use))
    refusal->mismatch.kind = MISMATCH_OPSET;
  provision->has_obstacle |= obstacle_exists(refusal);
  if (refusal->mismatch.kind != MISMATCH_NONE)
    report_mismatch(audit, use, refusal);
  else if (refusal->limit)
    report_limit(audit, use, refusal->limit);
  return refusal->mismatch.kind == MISMATCH_NONE && (!refusal->limit || refusal->limit->stage == STAGE_RUN);
}

static void check_node(NodeAudit *walk, const Node *node) {
  Audit *audit = walk->audit;
  if (node->schema && walk->provisions[node->schema->id].is_proven)
    return;
  const Likes *likes = audit->candidate.likes;
  uint32_t class = walk->is_taken ? likes->classes[node->graph->index][node - node->graph->nodes.at] : 0;
  if (class && walk->is_taken[class]) {
    if (audit->target->fallback)
      partition_add_on_device(audit, &walk->partition, node);
    return;
  }
  if (!walk->domain || node->domain != walk->domain)
    enter_domain(walk, node->domain);
  if (calls_function(walk, node) || walk->is_domain_refused || is_unknown_to_onnx(node))
    return;
  Provision spare;
  Provision *provision = provision_for(walk, node, &spare);
  if (provision->is_proven)
    return;
  if (!provision->own.op && node_is_constant(node))
    return; // as good as an initializer
  NodeUse use;
  // A function's body is inlined, and so takes the model's opsets.
  use_start(&use, node, walk->import && walk->import->version > 0 ? walk->import->version : node->opset,
            audit->candidate.table);
  AttributeVariants variants;
  attribute_variants(&walk->references, node, &variants);
  Placement placement;
  size_t next = 0;
  audit->inspector.has_looked_around = false;
  do {
    use.attributes = variants.at[next++];
    if (!check_use(walk, provision, &use, &placement))
      return;
  } while (next < variants.count && !obstacle_exists(&placement.off_device));
  if (class)
    walk->is_taken[class] = !audit->inspector.has_looked_around && !obstacle_exists(&placement.refusal) &&
                            !obstacle_exists(&placement.off_device);
  if (audit->target->fallback)
    partition_add(audit, &walk->partition, &use, &placement.off_device);
}

static bool takes_element(Audit *audit, const Target *target, const Refusal *refusal) {
  (void)audit;
  return target->elements >> refusal->detail & 1;
}

static void check_element(Audit *audit, const Value *value) {
  Element element = type_element(type_innermost(value_type(audit->candidate.table, value)));
  if (!element || audit->target->elements >> element & 1 || audit->blamed_elements >> element & 1 ||
      !graph_is_loaded(value->graph))
    return;
  Refusal refusal = {.rule = RULE_TARGET_UNSUPPORTED_TYPE,
                     .place = place_of_value(value),
                     .kind = REFUSED_ELEMENT,
                     .detail = element,
                     .elimination = elimination_of_value(&audit->optimiser, value),
                     .places = "values",
                     .is_taken_by = takes_element};
  if (!refusal_start(audit, &refusal))
    return;
  text_format(&audit->message, "has no %s tensors", element_name(element));
  text_format(&audit->help, "give '%s' another element type", value->name->text);
  refusal_finish(audit, &refusal);
}

static void walk_model(NodeAudit *walk) {
  const Model *model = walk->audit->candidate.model;
  bool takes_opsets = check_versions(walk->audit, &walk->imports);
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    size_t count = graph_is_loaded(graph) ? graph->nodes.count : 0;
    for (size_t j = 0; j < count; j++)
      check_node(walk, &graph->nodes.at[j]);
  }
  keep_proofs(walk);
  bool may_lack_elements = takes_opsets && walk->audit->target->elements != UINT64_MAX;
  for (size_t i = 0; may_lack_elements && i < model->values.count; i++)
    check_element(walk->audit, &model->values.at[i]);
}

static void index_tolerated_faults(Audit *audit) {
  for (size_t i = 0; i < audit->candidate.earlier_count; i++) {
    Finding *finding = audit->candidate.earlier->all.at[i];
    if (!finding->place.node || judge(finding->rule, finding->evidence).rule != RULE_TOLERATED_FAULT)
      continue;
    void **slot = map_slot(&audit->tolerated, &finding->place.node, sizeof(const Node *));
    if (slot && !*slot)
      *slot = finding;
  }
}

Provision *provisions_new(Arena *arena, const Schemas *schemas) {
  return ARENA_NEW(arena, Provision, schemas_count(schemas));
}

DeviceUse audit_model(const Target *target, Candidate candidate, Findings *findings) {
  Heap *heap = findings->arena->heap;
  Audit audit = {.target = target,
                 .candidate = candidate,
                 .findings = findings,
                 .arena = {.heap = heap},
                 .message = {.heap = heap},
                 .help = {.heap = heap}};
  audit.optimiser = (Optimiser){.catalog = candidate.catalog,
                                .target = target,
                                .model = candidate.model,
                                .table = candidate.table,
                                .arena = &audit.arena};
  audit.tolerated = map_new(&audit.arena);
  audit.inspector =
      (Inspector){&audit.optimiser, &audit.tolerated, {.heap = heap}, LIMIT_NODES_SEARCHED, false};
  index_tolerated_faults(&audit);

  NodeAudit walk = {.audit = &audit,
                    .imports = map_new(&audit.arena),
                    .functions = map_new(&audit.arena),
                    .provisions = provisions_new(&audit.arena, candidate.schemas),
                    .is_taken =
                        candidate.likes ? ARENA_NEW(&audit.arena, bool, candidate.likes->count + 1) : NULL,
                    .references = {.model = candidate.model, .arena = &audit.arena}};
  if (walk.provisions)
    walk_model(&walk);
  if (target_has(target, RESTRICTION_BUFFER_SYMBOLS))
    check_buffer_reuse(&audit);
  partition_report(&audit, &walk.partition);

  text_free(&audit.message);
  text_free(&audit.help);
  arena_free(&audit.inspector.scratch);
  arena_free(&audit.arena);
  return walk.partition.use;
}
