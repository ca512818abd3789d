// Opset imports.
#include "fix/mending.h"

// A domain, as the model or one function uses it.
typedef struct {
  Mending *mending;
  const Function *function; // or NULL
  const Name *name;
} UsedDomain;

static const void *domain_identity(const Name *domain) {
  return domain_is_default(domain) ? NULL : domain;
}

// What is known of all the domains, from one pass over the model.
typedef struct {
  Map nodes;    // from an owner and a domain to its DomainNodes
  Map versions; // from a domain to the model's import of it, or else a function's
} Usage;

typedef VECTOR(const Node *) DomainNodes;

static void note_imports(Usage *usage, const OpsetImports *imports) {
  for (size_t i = 0; i < imports->count; i++) {
    const void *key = domain_identity(imports->at[i].domain);
    void **slot =
        imports->at[i].version > 0 ? map_slot(&usage->versions, (const void *)&key, sizeof key) : NULL;
    if (slot)
      *slot = &imports->at[i];
  }
}

static const Usage *usage_of(Mending *mending) {
  static const char topic;
  const Model *model = mending->model;
  bool is_new;
  Usage *usage = mending_memo(mending, &topic, NULL, sizeof *usage, &is_new);
  if (!is_new)
    return usage;
  usage->nodes = usage->versions = map_new(model->arena);
  for (size_t i = 0; i < model->functions.count; i++)
    note_imports(usage, &model->functions.at[i].opsets);
  note_imports(usage, &model->opsets);
  for (size_t g = 0; g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const void *key[] = {graph->function, domain_identity(graph->nodes.at[i].domain)};
      void **slot = map_slot(&usage->nodes, (const void *)key, sizeof key);
      if (slot && !*slot)
        *slot = ARENA_NEW(model->arena, DomainNodes, 1);
      if (!slot || !*slot || !VECTOR_PUSH(model->arena, *(DomainNodes *)*slot, &graph->nodes.at[i]))
        return NULL;
    }
  }
  return usage;
}

static DomainNodes nodes_of(UsedDomain domain) {
  const Usage *usage = usage_of(domain.mending);
  const void *key[] = {domain.function, domain_identity(domain.name)};
  const DomainNodes *nodes = usage ? map_get(&usage->nodes, (const void *)key, sizeof key) : NULL;
  return nodes ? *nodes : (DomainNodes){0};
}

static const Schema *schema_at(UsedDomain domain, const Node *node, int64_t opset) {
  return schemas_find(domain.mending->schemas, name_slice(domain.name), name_slice(node->op_type), opset);
}

static bool node_fits(const Node *node, const Schema *schema) {
  if (!schema || schema->is_deprecated || node->input_count < schema->inputs.fewest ||
      node->input_count > schema->inputs.most)
    return false;
  for (size_t i = 0; i < node->attribute_count && !schema->takes_any_attribute; i++)
    if (!schema_attribute(schema, name_slice(node->attributes[i].name)))
      return false;
  return true;
}

// Runtimes read a domain that is not imported at its newest version. The oldest that means the same is the
// one that most of them take. 0 if the nodes fit none.
static int64_t fitting_version(UsedDomain domain) {
  const Domain *known = schemas_domain(domain.mending->schemas, name_slice(domain.name));
  DomainNodes nodes = nodes_of(domain);
  for (int64_t opset = known ? known->newest : 1; opset > 0;) {
    int64_t since = 1, tried = opset;
    for (size_t i = 0; i < nodes.count && opset == tried; i++) {
      const Schema *schema = nodes.at[i]->function ? NULL : schema_at(domain, nodes.at[i], opset);
      since = schema && schema->since > since ? schema->since : since;
      if (!nodes.at[i]->function && !node_fits(nodes.at[i], schema))
        opset = schema ? schema->since - 1 : 0;
    }
    if (opset == tried)
      return since;
  }
  return 0;
}

void add_import(Mending *mending, Finding *finding) {
  static const onnxcheck_fix fixes[] = {{"import the domain", true},
                                        {"import the newest opset that the nodes fit", false}};
  const Node *node = finding->place.node;
  const Usage *usage = node ? usage_of(mending) : NULL;
  if (!usage)
    return;
  UsedDomain domain = {mending, node->graph->function, node->domain};
  const void *key = domain_identity(domain.name);
  const OpsetImport *other = map_get(&usage->versions, (const void *)&key, sizeof key);
  bool is_new;
  int64_t *version = mending_memo(mending, nodes_of(domain).at, NULL, sizeof *version, &is_new);
  if (is_new)
    *version = other ? other->version : fitting_version(domain);
  // Too many of the standard operators have changed their meaning.
  if (!version || !*version || !offer(mending, finding, &fixes[!key && !other]) || !is_new)
    return;
  Edit *import =
      edit_append(edit_of_graph(mending, domain.function ? domain.function->body : NULL), "opset_import");
  edit_set_bytes(edit_field(import, "domain"), schema_domain_key(name_slice(domain.name)));
  edit_set_integer(edit_field(import, "version"), *version);
}

// The specification says that the highest version applies.
static bool last_import_is_agreed(UsedDomain domain, const OpsetImport *last) {
  DomainNodes nodes = nodes_of(domain);
  for (size_t i = 0; i < nodes.count; i++) {
    const Node *node = nodes.at[i];
    if (node->opset != last->version && !node->function &&
        (!node->schema || schema_at(domain, node, last->version) != node->schema))
      return false;
  }
  return true;
}

// The imports of the model or of one function.
typedef struct {
  Map lasts;                   // from a domain to its last import
  const OpsetImport **earlier; // by position: the import of the same domain before it, or NULL
} ImportChains;

static ImportChains chain_imports(Arena *arena, const OpsetImports *imports) {
  ImportChains chains = {map_new(arena), ARENA_NEW(arena, const OpsetImport *, imports->count)};
  for (size_t i = 0; chains.earlier && i < imports->count; i++) {
    const void *key = domain_identity(imports->at[i].domain);
    void **slot = map_slot(&chains.lasts, (const void *)&key, sizeof key);
    if (slot) {
      chains.earlier[i] = *slot;
      *slot = &imports->at[i];
    }
  }
  return chains;
}

void merge_imports(Mending *mending, Finding *finding) {
  static const onnxcheck_fix fixes[] = {{"keep the last import, which runtimes take", false},
                                        {"keep one import of the domain", true}};
  const Function *function = finding->place.graph ? finding->place.graph->function : NULL;
  const OpsetImports *imports = function ? &function->opsets : &mending->model->opsets;
  bool is_new;
  ImportChains *chains = mending_memo(mending, fixes, imports, sizeof *chains, &is_new);
  if (is_new)
    *chains = chain_imports(mending->model->arena, imports);
  const OpsetImport *own = &imports->at[finding->place.steps[0].index];
  const void *key = domain_identity(own->domain);
  const OpsetImport *last = chains ? map_get(&chains->lasts, (const void *)&key, sizeof key) : NULL;
  bool *is_agreed = last ? mending_memo(mending, last, NULL, sizeof *is_agreed, &is_new) : NULL;
  if (!is_agreed)
    return;
  if (is_new)
    *is_agreed = last_import_is_agreed((UsedDomain){mending, function, own->domain}, last);
  if (!offer(mending, finding, &fixes[*is_agreed]))
    return;
  Edit *owner = edit_of_graph(mending, finding->place.graph);
  for (const OpsetImport *import = last; is_new && (import = chains->earlier[import - imports->at]);)
    edit_delete(edit_item(owner, "opset_import", (size_t)(import - imports->at)));
}

void respell_default_domain(Mending *mending, Finding *finding) {
  SAFE_FIX(respelling, "spell the default domain as the empty string");
  const Node *node = finding->place.node;
  const OpsetImports *imports = graph_opsets(mending->model, node->graph);
  if (!offer(mending, finding, &respelling))
    return;
  if (node->domain->length)
    edit_delete(edit_of_place(mending, place_field(place_of_node(node), "domain")));
  Edit *owner = edit_of_graph(mending, node->graph->function ? node->graph->function->body : NULL);
  for (size_t i = is_first_time(mending, &respelling, imports) ? 0 : imports->count; i < imports->count; i++)
    if (imports->at[i].domain->length && domain_is_default(imports->at[i].domain))
      edit_set_bytes(edit_field(edit_item(owner, "opset_import", i), "domain"), slice_of(""));
}
