#include "runtime/target.h"

// Adds what the chosen targets make of another pass's finding to its evidence.
static void add_evidence(Finding *finding, const Candidate *candidate) {
  Catalog *catalog = candidate->catalog;
  bool do_all_load = true,
       do_all_lack = finding->rule == RULE_UNCHECKED_OPERATOR && graph_is_loaded(finding->place.graph);
  for (size_t i = 0; i < catalog->chosen.count; i++) {
    const Target *target = catalog->chosen.at[i];
    Verdict verdict = verdict_on(target, candidate, finding);
    if (verdict == VERDICT_REFUSES) {
      finding->evidence.is_refused = true;
      finding->target = target->name;
      return;
    }
    do_all_load &= verdict == VERDICT_LOADS;
    do_all_lack = do_all_lack && !catalog_operator(catalog, target, finding->place.node);
  }
  finding->evidence.is_accepted = do_all_load;
  finding->target = catalog->chosen.count == 1 ? catalog->chosen.at[0]->name : "every target";
  finding->is_superseded = do_all_lack;
  finding->successor = RULE_TARGET_MISSING_OPERATOR;
}

void targets_check(Candidate candidate, Findings *findings) {
  const Catalog *catalog = candidate.catalog;
  for (size_t i = 0; catalog->chosen.count && i < candidate.earlier_count; i++)
    if (!findings->all.at[i]->stopped)
      add_evidence(findings->all.at[i], &candidate);
  for (size_t i = 0; i < catalog->chosen.count; i++)
    audit_model(catalog->chosen.at[i], candidate, findings);
  for (size_t i = candidate.earlier_count; i < findings->all.count; i++) {
    const Finding *finding = findings->all.at[i];
    if (finding->restated && judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR) {
      finding->restated->is_superseded = true;
      finding->restated->successor = finding->rule;
    }
  }
}

void target_set_limits(const Target *target, InferSettings *settings) {
  // A release that has no profile is sure to have only what both its neighbours have.
  unsigned restrictions = !target->older && !target->newer ? target->restrictions
                          : target->older && target->newer
                              ? target->older->restrictions & target->newer->restrictions
                              : 0;
  for (KernelLimit limit = 0; limit < KERNEL_LIMIT_COUNT; limit++)
    if (!settings->limited_by[limit] && restrictions >> (RESTRICTION_KERNEL_LIMITS + limit) & 1)
      settings->limited_by[limit] = target->name;
}
