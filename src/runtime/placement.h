// Where a target puts one node: on its own provider, on its fallback, or nowhere.
#pragma once

#include "runtime/evaluate.h"

// What one provider has of an operator. Either may be NULL.
typedef struct {
  const TargetOperator *op, *limits;
} Offer;

typedef struct Provision {
  Offer own, fallback;
  const TargetOperator *restrictions;
  unsigned restricted_by; // the target's restrictions, if the operator has any
  bool is_looked_up;
  bool has_obstacle; // for one of the nodes so far
  bool is_proven;    // an earlier target with the same provision took them all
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
