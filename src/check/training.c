// The model's training_info.
#include "check/graph.h"

typedef struct {
  Checker *checker;
  Map initializers, outputs; // sets of (Graph, Name)
  Map keys;                  // a set of (Training, Name), with NULL for all the update bindings
} Bindings;

// False if the set had the pair already.
static bool add(Map *set, const void *owner, const Name *name) {
  void **slot = pair_slot(set, owner, name);
  bool is_new = !slot || !*slot;
  if (slot)
    *slot = set;
  return is_new;
}

static void add_graph(Bindings *bindings, const Graph *graph) {
  if (!graph)
    return;
  for (size_t i = 0; i < graph->initializers.count; i++)
    add(&bindings->initializers, graph, graph->initializers.at[i].name);
  for (size_t i = 0; i < graph->outputs.count; i++)
    add(&bindings->outputs, graph, graph->outputs.at[i].name);
}

static void check_binding(Bindings *bindings, const Training *training, NamePair binding, bool is_update,
                          Place place) {
  Findings *findings = bindings->checker->findings;
  const Graph *inference = bindings->checker->model->graph;
  if (!pair_get(&bindings->initializers, inference, binding.key) &&
      !pair_get(&bindings->initializers, training->algorithm, binding.key)) {
    findings_add(findings, RULE_INVALID_TRAINING_INFO, place,
                 "binding key '%s' is not an initializer of the main graph or of the algorithm",
                 binding.key->text);
    findings_about(findings, binding.key->text);
    findings_help(findings, "the key names the initializer to assign, and the value the output to take");
  } else if (!add(&bindings->keys, is_update ? NULL : training, binding.key)) {
    findings_add(findings, RULE_INVALID_TRAINING_INFO, place, "initializer '%s' has more than one %s binding",
                 binding.key->text, is_update ? "update" : "initialization");
    findings_about(findings, binding.key->text);
    findings_help(findings, "keep one");
  }
  if (pair_get(&bindings->outputs, is_update ? training->algorithm : training->initialization,
               binding.value) ||
      (is_update && pair_get(&bindings->outputs, inference, binding.value)))
    return;
  findings_add(findings, RULE_INVALID_TRAINING_INFO, place, "binding value '%s' is not an output of %s",
               binding.value->text,
               is_update ? "the algorithm or of the main graph" : "the initialization graph");
  findings_about(findings, binding.value->text);
  findings_help(findings, "add it to that graph's outputs, or correct the name");
}

static void check_bindings(Bindings *bindings, const Training *training, Place place) {
  add_graph(bindings, training->initialization);
  add_graph(bindings, training->algorithm);
  for (size_t i = 0; i < training->initialization_bindings.count; i++)
    check_binding(bindings, training, training->initialization_bindings.at[i], false,
                  place_item(place, "initialization_binding", i));
  for (size_t i = 0; i < training->update_bindings.count; i++)
    check_binding(bindings, training, training->update_bindings.at[i], true,
                  place_item(place, "update_binding", i));
}

static void check_initialization(Checker *checker, OpenGraph *outer, Graph *graph) {
  check_graph(checker, outer, graph);
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    if (!input->value || input->value->has_default)
      continue;
    findings_add(checker->findings, RULE_INVALID_TRAINING_INFO, place_of_declaration(graph, input),
                 "the initialization graph has input '%s', but is run with none", input->name->text);
    findings_help(checker->findings, "make it an initializer, or compute it in the graph");
  }
}

void check_training(Checker *checker, OpenGraph *outer) {
  const Model *model = checker->model;
  if (!model->trainings.count)
    return;
  Map empty = map_new(&checker->arena);
  Bindings bindings = {checker, empty, empty, empty};
  add_graph(&bindings, model->graph);
  for (size_t i = 0; i < model->trainings.count; i++) {
    const Training *training = &model->trainings.at[i];
    if (training->initialization)
      check_initialization(checker, outer, training->initialization);
    if (training->algorithm)
      check_graph(checker, outer, training->algorithm);
    check_bindings(&bindings, training,
                   place_at(place_item(place_of_model(), "training_info", i), training->offset));
  }
}
