// The words for a node that meets one of a target's limits.
#include "ir/place.h"
#include "runtime/audit.h"

static Place place_of_member(const Node *node, const char *name) {
  const Attribute *attribute = name ? node_attribute(node, name) : NULL;
  if (attribute)
    return place_of_attribute(node, attribute);
  const OperandSchemas *inputs = &node->schema->inputs;
  const OperandSchema *input = name ? schema_operand_named(inputs, name) : NULL;
  size_t index = input ? (size_t)(input - inputs->at) : SIZE_MAX;
  return index < node->input_count ? place_of_input(node, index) : place_of_node(node);
}

void add_limit(Text *text, const Limit *limit) {
  text_format(text, limit->what ? "with %s" : "where %s", limit->what ? limit->what : limit->when);
}

void add_limit_help(Text *text, const Limit *limit) {
  if (limit->level)
    text_format(text, "set the session's optimisation level to '%s', which avoids it%s", limit->level,
                limit->help ? "; or " : "");
  if (limit->help || !limit->level)
    text_add(text, limit->help
                       ? limit->help
                       : "change the node so that this does not hold, or write it with other operators");
}

void report_restated(Audit *audit, Refusal refusal, const char *how) {
  const Finding *fault = refusal.fault;
  refusal.place = fault->place;
  refusal.detail = (uintptr_t)(fault->likeness ? fault->likeness : fault);
  refusal.is_unsure |= fault->evidence.assumptions != 0;
  if (!refusal_start(audit, &refusal))
    return;
  text_format(&audit->message, "%s: %s", how, fault->statement);
  text_add(&audit->help, fault->help ? fault->help : "mend the fault");
  refusal_finish(audit, &refusal);
}

void report_limit(Audit *audit, const NodeUse *use, const Limit *limit) {
  const Node *node = use->node;
  bool is_run = limit->stage == STAGE_RUN;
  Elimination elimination = elimination_of_node(&audit->optimiser, node);
  // The optimiser has its own bugs whatever it goes on to remove, and external data is read before it runs.
  if (limit->restriction == RESTRICTION_EXTERNAL_SHAPES ||
      (limit->level && elimination <= ELIMINATION_REMOVABLE))
    elimination = ELIMINATION_NONE;
  Refusal refusal = {.rule = is_run ? RULE_TARGET_CANNOT_RUN : RULE_TARGET_UNSUPPORTED_NODE,
                     .place = place_of_member(node, limit->at),
                     .kind = REFUSED_LIMIT,
                     .detail = (uintptr_t)limit,
                     .elimination = elimination,
                     .is_unsure = limit->is_unsure,
                     .places = "nodes",
                     .is_taken_by = takes_use,
                     .use = use,
                     .limit = limit,
                     .fault =
                         limit->is_of_fault ? map_get(&audit->tolerated, &node, sizeof(const Node *)) : NULL};
  if (refusal.fault) {
    report_restated(audit, refusal, is_run ? "fails on this fault" : "refuses this fault");
    return;
  }
  if (!refusal_start(audit, &refusal))
    return;
  text_add(&audit->message, limit->level ? "has an optimiser that breaks "
                            : is_run     ? "cannot run "
                                         : "does not support ");
  add_operator(&audit->message, node);
  text_add(&audit->message, " ");
  add_limit(&audit->message, limit);
  add_limit_help(&audit->help, limit);
  refusal_finish(audit, &refusal);
}
