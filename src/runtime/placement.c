#include "runtime/placement.h"

static Offer offer_of(Catalog *catalog, const Target *target, const Node *node) {
  return (Offer){catalog_entry(catalog, target, TABLE_OPERATORS, node),
                 node->schema ? catalog_entry(catalog, target, TABLE_LIMITS, node) : NULL};
}

Provision provision_of(Catalog *catalog, const Target *target, const Node *node) {
  bool may_be_restricted = target->restrictions && node->schema && node->schema->origin == SCHEMA_STANDARD;
  const TargetOperator *restrictions = may_be_restricted ? catalog_restrictions(catalog, node) : NULL;
  return (Provision){.own = offer_of(catalog, target, node),
                     .fallback = target->fallback ? offer_of(catalog, target->fallback, node) : (Offer){0},
                     .restrictions = restrictions,
                     .restricted_by =
                         restrictions ? target->restrictions & ((1U << RESTRICTION_REFERENCE_SHAPES) - 1) : 0,
                     .is_looked_up = true};
}

// A node that leaves the device never meets its kernel. Of the others, the sure come first, and a load before
// a run.
static int precedence_of(const Limit *limit) {
  if (!limit)
    return 0;
  return 1 + (limit->stage == STAGE_DEVICE) * 4 + !limit->is_unsure * 2 + (limit->stage == STAGE_LOAD);
}

static const Limit *strictest(Inspector *inspector, const Target *target, const TargetOperator *entry,
                              const NodeUse *use, const Limit *found) {
  for (size_t i = 0; entry && !use->node->is_faulty && i < entry->limits.count; i++) {
    const Limit *limit = &entry->limits.at[i];
    if (precedence_of(limit) > precedence_of(found) &&
        (limit->restriction == RESTRICTION_NONE || target_has(target, limit->restriction)) &&
        predicate_holds(inspector, limit->predicate, use))
      found = limit;
  }
  return found;
}

static Obstacle obstacle_on(Inspector *inspector, const Target *target, Offer offer,
                            const TargetOperator *restrictions, const NodeUse *use) {
  Obstacle obstacle = {offer.op, use_match(use, offer.op), NULL};
  if (obstacle.mismatch.kind == MISMATCH_NONE && (restrictions || offer.limits))
    obstacle.limit = strictest(inspector, target, offer.limits, use,
                               strictest(inspector, target, restrictions, use, NULL));
  return obstacle;
}

Placement place_node(Inspector *inspector, const Target *target, const Provision *provision,
                     const NodeUse *use) {
  const Obstacle none = {.mismatch.kind = MISMATCH_NONE};
  Obstacle own = obstacle_on(inspector, target, provision->own, provision->restrictions, use);
  bool leaves = own.mismatch.kind != MISMATCH_NONE || (own.limit && own.limit->stage == STAGE_DEVICE);
  if (!target->fallback || !leaves)
    return (Placement){own, none};
  Obstacle other =
      obstacle_on(inspector, target->fallback, provision->fallback, provision->restrictions, use);
  if (other.mismatch.kind == MISMATCH_NONE)
    return (Placement){other, own};
  // The provider that comes nearer says more.
  return (Placement){!own.limit && own.mismatch.kind > other.mismatch.kind ? own : other, none};
}
