// The attributes that the calls of a function give to the references in its body.
#pragma once

#include "base/limits.h"
#include "base/map.h"
#include "ir/model.h"

// Set the first two members.
typedef struct {
  const Model *model;
  Arena *arena;
  struct FunctionCalls *functions; // by position
} References;

// Each has one attribute for each of the node's: see NodeUse.
typedef struct {
  const Attribute *at[LIMIT_CALL_VARIANTS];
  size_t count;
} AttributeVariants;

// The node's own attributes, if it has no references or nothing calls its function.
void attribute_variants(References *references, const Node *node, AttributeVariants *variants);
