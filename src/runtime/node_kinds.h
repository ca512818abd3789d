// The kinds of standard operators that an optimiser tells apart.
#pragma once

#include "ir/model.h"

static inline bool node_is_standard(const Node *node, const char *name) {
  return name_is(node->op_type, name) && domain_is_default(node->domain);
}

// `names` ends with NULL.
static inline bool node_is_among(const Node *node, const char *const *names) {
  while (*names && !node_is_standard(node, *names))
    names++;
  return *names != NULL;
}

static inline bool node_is_arithmetic(const Node *node) {
  static const char *const names[] = {"Add", "Div", "Mul", "Sub", NULL};
  return node_is_among(node, names);
}

static inline bool node_reads_only_shape(const Node *node) {
  return node_is_standard(node, "Shape") || node_is_standard(node, "Size");
}

static inline bool node_is_random(const Node *node) {
  return (slice_starts_with(name_slice(node->op_type), "Random") && domain_is_default(node->domain)) ||
         node_is_standard(node, "Bernoulli") || node_is_standard(node, "Multinomial");
}
