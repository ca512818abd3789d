#include "check/scope.h"

bool scope_table_start(ScopeTable *table, const Model *model) {
  *table = (ScopeTable){.arena = model->arena,
                        .innermost = ARENA_NEW(model->arena, Value *, model->names.all.count)};
  return table->innermost != NULL;
}

Scope scope_enter(ScopeTable *table, const Scope *parent, const Graph *graph) {
  return (Scope){.table = table, .parent = parent, .graph = graph, .first_hidden = table->hidden.count};
}

void scope_leave(const Scope *scope) {
  Values values = scope->graph->values;
  ScopeTable *table = scope->table;
  for (size_t i = 0; i < values.count; i++) {
    Value **slot = &table->innermost[values.at[i].name->id];
    if (*slot == &values.at[i])
      *slot = NULL;
  }
  while (table->hidden.count > scope->first_hidden) {
    Value *value = table->hidden.at[--table->hidden.count];
    table->innermost[value->name->id] = value;
  }
}
