#include "runtime/target.h"

// Adds what the chosen targets make of another pass's finding to its evidence.
static void add_evidence(Finding *finding, const Catalog *catalog, const ValueTable *table) {
  bool do_all_load = true,
       do_all_lack = finding->rule == RULE_UNCHECKED_OPERATOR && graph_is_loaded(finding->place.graph);
  for (size_t i = 0; i < catalog->chosen.count; i++) {
    const Target *target = catalog->chosen.at[i];
    Verdict verdict = verdict_on(target, table, finding);
    if (verdict == VERDICT_REFUSES) {
      finding->evidence.is_refused = true;
      finding->target = target->name;
      return;
    }
    do_all_load &= verdict == VERDICT_LOADS;
    do_all_lack = do_all_lack && !target_operator_of(target, finding->place.node);
  }
  finding->evidence.is_accepted = do_all_load;
  finding->target = catalog->chosen.count == 1 ? catalog->chosen.at[0]->name : "every target";
  finding->is_superseded = do_all_lack;
}

void targets_check(Catalog *catalog, Candidate candidate, Findings *findings) {
  for (size_t i = 0; catalog->chosen.count && i < findings->all.count; i++)
    if (!findings->all.at[i]->stopped)
      add_evidence(findings->all.at[i], catalog, candidate.table);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    audit_model(catalog, catalog->chosen.at[i], candidate, findings);
}

void targets_set_limits(const Catalog *catalog, InferSettings *settings) {
  for (size_t i = catalog->chosen.count; i--;)
    for (KernelLimit limit = 0; limit < KERNEL_LIMIT_COUNT; limit++)
      if (catalog->chosen.at[i]->restrictions >> (RESTRICTION_KERNEL_LIMITS + limit) & 1)
        settings->limited_by[limit] = catalog->chosen.at[i]->name;
}
