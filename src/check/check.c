#include "check/check.h"

#include <stdlib.h>

#include "check/function.h"
#include "check/graph.h"
#include "check/opsets.h"

static bool start(Checker *checker) {
  Model *model = checker->model;
  Heap *heap = checker->heap;
  checker->arena = checker->scratch = (Arena){.heap = heap};
  checker->model_opsets = checker->all_operators = checker->functions = checker->parameters =
      checker->data_files = map_new(&checker->arena);

  checker->ir_version = model->ir_version > 0 ? model->ir_version : schemas_newest_ir();

  checker->empty_name = names_intern(&model->names, slice_of(""));
  size_t name_count = model->names.all.count;
  checker->marks.at = ARENA_NEW(checker->model->arena, uint32_t, name_count);
  checker->imports = heap_array(heap, name_count, sizeof(Import *)); // mostly never touched

  return reserve_values(model) && scope_table_start(&checker->defined, model) && !heap->exhausted;
}

// The training graphs continue the main one, so they are walked while its scope is open.
static void check_main_graph(Checker *checker) {
  Model *model = checker->model;
  Imports imports = imports_enter(checker, &model->opsets, place_of_model());
  OpenGraph walk;
  bool is_open = model->graph && graph_enter(checker, &walk, NULL, model->graph);
  check_training(checker, is_open ? &walk : NULL);
  if (is_open)
    graph_leave(checker, &walk);
  report_undefined(checker, 0);
  imports_leave(checker, &imports);
}

void check_structure(Model *model, const Schemas *schemas, Findings *findings) {
  Checker checker = {.model = model, .schemas = schemas, .findings = findings, .heap = model->arena->heap};
  if (start(&checker)) {
    check_header(&checker);
    index_functions(&checker);
    check_main_graph(&checker);
    for (size_t i = 0; i < model->functions.count; i++)
      check_function(&checker, &model->functions.at[i]);
  }
  if (!checker.heap->exhausted) {
    check_calls(&checker);
    check_devices(&checker);
    check_graph_names(&checker);
    check_features(&checker);
    settle_findings(&checker);
  }
  free((void *)checker.imports);
  arena_free(&checker.scratch);
  arena_free(&checker.arena);
}
