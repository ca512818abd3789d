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

bool refusal_start(Audit *audit, const Refusal *refusal) {
  text_clear(&audit->message);
  text_clear(&audit->help);
  return audit->target->verdicts[refusal->rule] != VERDICT_LOADS &&
         !findings_repeat(audit->findings, cause_of(audit, refusal), refusal->place);
}

void refusal_finish(Audit *audit, const Refusal *refusal) {
  Findings *findings = audit->findings;
  Finding *finding =
      findings_add(findings, refusal->rule, refusal->place, "%s", text_string(&audit->message));
  finding->evidence.is_uncertain =
      refusal->elimination || refusal->is_unsure || audit->target->verdicts[refusal->rule] == VERDICT_UNSURE;
  finding->speaker = audit->target->name;
  finding->unless = refusal->elimination ? elimination_condition(refusal->elimination) : NULL;
  findings_help(findings, "%s", text_string(&audit->help));
  text_clear(&audit->message);
  add_subject(&audit->message, audit, refusal);
  findings_key(findings, "%s", text_string(&audit->message));
  findings_lead(findings, cause_of(audit, refusal), refusal->places);
}

void help_with_release(Audit *audit, bool (*works)(const Target *target, const void *context),
                       const void *context) {
  const Target *later = catalog_successor(audit->catalog, audit->target);
  while (later && !works(later, context))
    later = catalog_successor(audit->catalog, later);
  if (later)
    text_format(&audit->help, "; or move to %s, the oldest that takes it", later->name);
}
