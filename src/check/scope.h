// Lexical scopes: one for each graph and function body, linked to its parent. The open scopes share one array
// that holds each name's innermost value, so a lookup costs the same at any depth.
#pragma once

#include "ir/model.h"

typedef struct {
  Arena *arena;
  Value **innermost; // by Name.id

  VECTOR(Value *) hidden; // values whose name an inner scope has taken
} ScopeTable;

typedef struct Scope {
  ScopeTable *table;
  const struct Scope *parent;
  const Graph *graph;
  size_t first_hidden;
} Scope;

// False when memory runs out.
bool scope_table_start(ScopeTable *table, const Model *model);

// Only the innermost open scope may be added to, asked or left.
Scope scope_enter(ScopeTable *table, const Scope *parent, const Graph *graph);
void scope_leave(const Scope *scope);

// These two return the value, or NULL.
static inline Value *scope_this_or_ancestor_graph_has(const Scope *scope, const Name *name) {
  return scope->table->innermost[name->id];
}

static inline Value *scope_this_graph_has(const Scope *scope, const Name *name) {
  Value *value = scope_this_or_ancestor_graph_has(scope, name);
  return value && value->graph == scope->graph ? value : NULL;
}

// Returns the value that had the name until now, or NULL.
static inline Value *scope_add(const Scope *scope, Value *value) {
  ScopeTable *table = scope->table;
  Value *previous = table->innermost[value->name->id];
  if (previous && previous->graph != scope->graph)
    (void)VECTOR_PUSH(table->arena, table->hidden, previous);
  table->innermost[value->name->id] = value;
  return previous;
}
