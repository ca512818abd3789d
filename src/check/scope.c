#include "check/scope.h"

bool scope_table_start(ScopeTable *table, const Model *model) {
  size_t count = model->names.all.count;
  *table = (ScopeTable){
      .arena = model->arena, .innermost = ARENA_NEW(model->arena, Value *, count), .name_count = count};
  return table->innermost != NULL;
}

Scope scope_enter(ScopeTable *table, const Scope *parent, const Graph *graph) {
  return (Scope){.table = table, .parent = parent, .graph = graph, .first_hidden = table->hidden.count};
}

void scope_leave(const Scope *scope) {
  Values values = scope->graph->values;
  ScopeTable *table = scope->table;
  // An outermost scope hides nothing. Visiting a value's name costs more than clearing this many entries.
  enum { CLEARED_FOR_A_VISIT = 16 };
  if (!scope->parent && values.count >= table->name_count / CLEARED_FOR_A_VISIT) {
    memset((void *)table->innermost, 0, table->name_count * sizeof(Value *));
    return;
  }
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
