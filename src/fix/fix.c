// Which rules have a fix.
#include "fix/mending.h"

static void unpin(Mending *mending, Finding *finding) {
  (finding->place.node ? free_batch : free_declared_size)(mending, finding);
}

static void (*const menders[RULE_COUNT])(Mending *, Finding *) = {
    [RULE_UNSORTED_NODES] = sort_nodes,
    [RULE_MISSING_NAME] = give_missing_name,
    [RULE_DUPLICATE_GRAPH_NAME] = rename_graph,
    [RULE_DUPLICATE_NODE_NAME] = rename_node,
    [RULE_OUTPUT_FROM_OUTER_GRAPH] = copy_output,
    [RULE_FUNCTION_RETURNS_INPUT] = copy_output,
    [RULE_WEIGHTS_AS_INPUTS] = remove_weight_input,
    [RULE_LEAKY_METADATA] = strip_metadata,

    [RULE_MISSING_TYPE] = complete_type,
    [RULE_MISSING_SHAPE] = complete_type,
    [RULE_INVALID_TYPE] = complete_type,
    [RULE_DECLARED_TYPE_MISMATCH] = correct_declaration,
    [RULE_DECLARED_SHAPE_MISMATCH] = correct_declaration,
    [RULE_STALE_SHAPE] = correct_declaration,
    [RULE_SYMBOL_MISMATCH] = correct_symbols,
    [RULE_PINNED_DIMENSION] = unpin,
    [RULE_NEGATIVE_DIMENSION] = clear_negative_sizes,
    [RULE_STALE_VALUE_INFO] = remove_stale_value_info,
    [RULE_DUPLICATE_VALUE_INFO] = merge_value_infos,

    [RULE_MISSING_OPSET_IMPORT] = add_import,
    [RULE_DUPLICATE_OPSET_IMPORT] = merge_imports,
    [RULE_DEFAULT_DOMAIN_SPELLING] = respell_default_domain,
    [RULE_INITIALIZER_NOT_INPUT] = admit_initializer,
    [RULE_TARGET_IR_VERSION] = lower_ir_version,

    [RULE_UNUSED_NODE] = remove_node,
    [RULE_UNUSED_INITIALIZER] = remove_initializer,
    [RULE_UNUSED_FUNCTION] = remove_function,
    [RULE_UNUSED_OPSET_IMPORT] = remove_import,
};

bool rule_has_fix(RuleId rule) {
  return menders[rule] != NULL;
}

// A declaration that does no harm may be reported under a general rule.
void mend(Mending *mending, Finding *finding) {
  RuleId rule = rule_has_fix(finding->judgement.rule) ? finding->judgement.rule : finding->rule;
  if (rule_has_fix(rule) && mending->model->graph)
    menders[rule](mending, finding);
}
