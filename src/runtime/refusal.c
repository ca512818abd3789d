// Turning a target's refusals into findings.
#include "runtime/audit.h"

static Cause cause_of(const Audit *audit, const Refusal *refusal) {
  const Node *node = refusal->kind == REFUSED_ELEMENT ? NULL : refusal->place.node;
  const Name *domain = node ? node->domain : refusal->import ? refusal->import->domain : NULL;
  return (Cause){node ? node->op_type : NULL,
                 domain,
                 audit->target,
                 refusal->detail,
                 refusal->rule,
                 refusal->kind << 8 | refusal->elimination << 1 | refusal->is_unsure};
}

// A release that has no profile surely refuses only what both its neighbours do.
static bool depends_on_release(Audit *audit, const Refusal *refusal) {
  const Target *target = audit->target;
  if (!target->older && !target->newer)
    return false;
  if (!target->older || !target->newer)
    return target->older ||
           refusal->limit; // a later one may have gained anything; an earlier one lacks a bug
  return refusal->is_taken_by && (refusal->is_taken_by(audit, target->older, refusal) ||
                                  refusal->is_taken_by(audit, target->newer, refusal));
}

// A kernel that is never run does not fail.
static bool may_never_run(Audit *audit, const Refusal *refusal) {
  return refusal->rule == RULE_TARGET_CANNOT_RUN &&
         optimiser_may_skip(&audit->optimiser, refusal->place.graph);
}

bool refusal_start(Audit *audit, Refusal *refusal) {
  text_clear(&audit->message);
  text_clear(&audit->help);
  if (audit->target->verdicts[refusal->rule] == VERDICT_LOADS)
    return false;
  refusal->is_unsure |= depends_on_release(audit, refusal) || may_never_run(audit, refusal);
  if (!findings_repeat(audit->findings, cause_of(audit, refusal), refusal->place))
    return true;
  findings_last(audit->findings)->restated = refusal->fault;
  return false;
}

static void help_with_release(Audit *audit, const Refusal *refusal) {
  Catalog *catalog = audit->candidate.catalog;
  const Target *later = refusal->is_taken_by ? catalog_successor(catalog, audit->target) : NULL;
  while (later && !refusal->is_taken_by(audit, later, refusal))
    later = catalog_successor(catalog, later);
  if (later)
    text_format(&audit->help, "; or move to %s, the oldest that takes it", later->name);
}

void refusal_finish(Audit *audit, const Refusal *refusal) {
  Findings *findings = audit->findings;
  Finding *finding =
      findings_add(findings, refusal->rule, refusal->place, "%s", text_string(&audit->message));
  finding->evidence.is_uncertain =
      refusal->elimination || refusal->is_unsure || audit->target->verdicts[refusal->rule] == VERDICT_UNSURE;
  finding->speaker = audit->target->name;
  finding->unless = refusal->elimination ? elimination_condition(refusal->elimination) : NULL;
  finding->restated = refusal->fault;
  help_with_release(audit, refusal);
  findings_help(findings, "%s", text_string(&audit->help));
  text_clear(&audit->message);
  add_subject(&audit->message, audit, refusal);
  findings_key(findings, "%s", text_string(&audit->message));
  findings_lead(findings, cause_of(audit, refusal), refusal->places);
}

bool takes_use(Audit *audit, const Target *other, const Refusal *refusal) {
  const NodeUse *use = refusal->use;
  const OpsetRange *range = target_opsets(other, name_slice(use->node->domain));
  Provision provision = provision_of(audit->candidate.catalog, other, use->node);
  Placement placement = place_node(&audit->inspector, other, &provision, use);
  return (!range || use->opset <= range->newest) && !obstacle_exists(&placement.refusal);
}
