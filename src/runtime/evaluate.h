// Holding a predicate against a node. What is not known of the node makes no predicate true.
#pragma once

#include "runtime/elimination.h"
#include "runtime/expression.h"
#include "runtime/match.h"

typedef struct {
  Optimiser *optimiser; // has the model and its values
  const Map *tolerated; // from a node to its tolerated fault
  Arena scratch;
  size_t searches_left;   // nodes that may still be looked at for other readers
  bool has_looked_around; // at more than the nodes of one class have in common: see likes.h
} Inspector;

bool predicate_holds(Inspector *inspector, const Expression *predicate, const NodeUse *use);
