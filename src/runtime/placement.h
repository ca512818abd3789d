// Where a target puts one node: on its own provider, on its fallback, or nowhere.
#pragma once

#include "runtime/evaluate.h"

// What one provider has of an operator. Either may be NULL.
typedef struct {
  const TargetOperator *op, *limits;
} Offer;

typedef struct {
  Offer own, fallback;
  const TargetOperator *restrictions;
  bool is_looked_up;
} Provision;

// Why a provider does not take a node.
typedef struct {
  const TargetOperator *op;
  Mismatch mismatch;
  const Limit *limit; // or NULL
} Obstacle;

typedef struct {
  Obstacle refusal;    // to loading or running it at all
  Obstacle off_device; // that sends it to the fallback
} Placement;

static inline bool obstacle_exists(const Obstacle *obstacle) {
  return obstacle->mismatch.kind != MISMATCH_NONE || obstacle->limit;
}

Provision provision_of(Catalog *catalog, const Target *target, const Node *node);
Placement place_node(Inspector *inspector, const Target *target, const Provision *provision,
                     const NodeUse *use);
