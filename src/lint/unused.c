// What the model holds and never uses.

#include "lint/linter.h"
#include "schema/schema.h"

typedef VECTOR(const Node *) Nodes;

static size_t use_count(const Node *node) {
  size_t count = 0;
  for (size_t i = 0; i < node->output_count; i++)
    count += node_outputs(node)[i].value ? node_outputs(node)[i].value->use_count : 0;
  return count;
}

// A user's own operator may be there for its side effects.
static bool is_pure(const Node *node) {
  return node->function || (node->schema && node->schema->origin != SCHEMA_CUSTOM);
}

// Adds the nodes of the graph that only the dead ones read, and so on backwards.
static void add_feeders(Arena *arena, const Graph *graph, Nodes *dead) {
  size_t *live_uses = ARENA_NEW(arena, size_t, graph->nodes.count); // by node; 0 until counted
  for (size_t next = 0; live_uses && next < dead->count; next++) {
    const Node *node = dead->at[next];
    for (size_t i = 0; i < node->input_count; i++) {
      const Value *input = node_inputs(node)[i].value;
      if (!input || input->kind != VALUE_NODE_OUTPUT || input->graph != graph || !is_pure(input->producer))
        continue;
      size_t *uses = &live_uses[input->producer - graph->nodes.at];
      *uses = (*uses ? *uses : use_count(input->producer)) - 1;
      if (!*uses && !VECTOR_PUSH(arena, *dead, input->producer))
        break;
    }
  }
}

// A counter, a setting or a shape: it costs nothing, and is no weight that has lost its connection.
static bool is_leftover(const Value *value) {
  enum { MOST_INDICES = 8 };
  TracedConstant constant = constant_held_by(value);
  return constant.value && constant.element != ELEMENT_STRING &&
         constant.count <= (element_is_integer(constant.element) ? MOST_INDICES : 1);
}

static void lint_unused_nodes(const Linter *linter, const Graph *graph) {
  static const Lint lint = {
      .rule = RULE_UNUSED_NODE,
      .noun = "node",
      .singular = "contributes to no output",
      .plural = "contribute to no output",
      .help = "connect the result, add it to the graph's outputs, or remove what computes it"};

  Nodes dead = {0};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    if (!use_count(node) && is_pure(node) && !node->is_faulty && !VECTOR_PUSH(linter->scratch, dead, node))
      break;
  }
  if (dead.count)
    add_feeders(linter->scratch, graph, &dead);
  for (size_t i = 0; i < dead.count; i++) {
    const Node *node = dead.at[i];
    lint_add_weighed(linter, &lint, place_of_node(node), node_label(node),
                     node_is(node, "Constant") && is_leftover(node_outputs(node)->value));
  }
}

// The scales and zero points that an annotation names are for tools to read.
static bool is_annotated(const Graph *graph) {
  return graph->annotations.count > 0;
}

void lint_unused_values(const Linter *linter) {
  static const Lint inputs = {.rule = RULE_UNUSED_INPUT,
                              .noun = "input",
                              .singular = "is never used",
                              .plural = "are never used",
                              .help = "callers must still feed an unused input: remove it, or find where the "
                                      "export lost its connection"};
  static const Lint initializers = {.rule = RULE_UNUSED_INITIALIZER,
                                    .noun = "initializer",
                                    .singular = "is never used",
                                    .plural = "are never used",
                                    .help = "remove what is unused to make the model smaller, or connect it"};
  for (size_t i = 0; i < linter->model->values.count; i++) {
    const Value *value = &linter->model->values.at[i];
    if (value->use_count || value->kind == VALUE_NODE_OUTPUT)
      continue;
    // The inputs of a subgraph or function are laid down by what calls it.
    if (value->kind == VALUE_INPUT && value->graph->role != GRAPH_MAIN)
      continue;
    if (value->kind == VALUE_INPUT && !value->has_default)
      lint_add(linter, &inputs, place_of_value(value), value->name);
    else if (!is_annotated(value->graph))
      lint_add_weighed(linter, &initializers, place_of_value(value), value->name, is_leftover(value));
  }
  for (size_t i = 0; i < linter->model->graphs.count; i++)
    lint_unused_nodes(linter, linter->model->graphs.at[i]);
}

static void lint_unused_functions(const Linter *linter) {
  const Model *model = linter->model;
  static const Lint lint = {.rule = RULE_UNUSED_FUNCTION,
                            .noun = "function",
                            .singular = "is never called",
                            .plural = "are never called",
                            .help = "remove what is unused from model.functions"};
  for (size_t i = 0; i < model->functions.count; i++)
    if (!model->functions.at[i].is_called)
      lint_add(linter, &lint, place_of_graph(model->functions.at[i].body), model->functions.at[i].name);
}

// Nodes in functions count too, since a runtime inlines them under the model's imports.
static void lint_unused_imports(const Linter *linter) {
  const Model *model = linter->model;
  bool *is_used = ARENA_NEW(linter->scratch, bool, model->names.all.count); // by the domain's id
  if (!is_used)
    return;
  for (size_t g = 0; g < model->graphs.count; g++)
    for (size_t i = 0; i < model->graphs.at[g]->nodes.count; i++)
      is_used[model->graphs.at[g]->nodes.at[i].domain->id] = true;

  static const Lint lint = {.rule = RULE_UNUSED_OPSET_IMPORT,
                            .noun = "imported domain",
                            .singular = "is used by no node",
                            .plural = "are used by no node",
                            .help =
                                "a runtime may refuse a version that it does not know, even of a domain that "
                                "is not used: remove the import"};
  for (size_t i = 0; i < model->opsets.count; i++) {
    const OpsetImport *import = &model->opsets.at[i];
    if (!is_used[import->domain->id] && !domain_is_default(import->domain))
      lint_add(linter, &lint, place_at(place_item(place_of_model(), "opset_import", i), import->offset),
               import->domain);
  }
}

void lint_unused_definitions(const Linter *linter) {
  lint_unused_functions(linter);
  if (findings_wanted(linter->findings, RULE_UNUSED_OPSET_IMPORT))
    lint_unused_imports(linter);
}

void lint_stale_value_info(const Linter *linter) {
  if (!findings_wanted(linter->findings, RULE_STALE_VALUE_INFO))
    return;
  static const Lint lint = {.rule = RULE_STALE_VALUE_INFO,
                            .noun = "value_info record",
                            .singular = "describes no value of the graph",
                            .plural = "describe no value of the graph",
                            .help = "clear value_info after editing a graph, and run shape inference again"};
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    for (size_t i = 0; i < graph->value_infos.count; i++) {
      const Declaration *info = &graph->value_infos.at[i];
      // Before IR 10, exporters declared a function's values in the main graph, as "domain::function/value".
      if (!info->value && info->name->length &&
          !(linter->model->functions.count && strstr(info->name->bytes, "::")))
        lint_add(linter, &lint, place_of_declaration(graph, info), info->name);
    }
  }
}
