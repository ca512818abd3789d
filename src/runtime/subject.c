// What baselines know a refusal by. Users' files hold digests of these keys, so no spelling here may ever
// change, though the messages that they resemble may. tests/formats/ holds us to that.
#include <inttypes.h>

#include "runtime/audit.h"

void add_operator(Text *text, const Node *node) {
  if (domain_is_default(node->domain))
    text_add(text, node->op_type->text);
  else if (node->schema)
    text_format(text, "%s.%s", node->domain->text, node->op_type->text);
  else
    text_format(text, "'%s' of domain '%s'", node->op_type->text, node->domain->text);
}

void add_refused_types(Text *text, const Refusal *refusal) {
  const NodeUse *use = refusal->use;
  const char *separator = "";
  for (int i = 0; i < use->node->schema->type_count; i++) {
    if (!use->types[i] || (refusal->parameter >= 0 && i != refusal->parameter))
      continue;
    text_add(text, separator);
    if (use->types[i]->kind == KIND_TENSOR)
      text_add(text, element_name(type_element(use->types[i])));
    else
      type_add_name(text, use->types[i]);
    text_format(text, " %s", schema_operand_with(use->node->schema, i));
    separator = " and ";
  }
}

static void add_mismatch(Text *text, const Refusal *refusal) {
  const Node *node = refusal->place.node;
  Mismatch mismatch = refusal->mismatch;
  bool is_inputs = refusal->kind == MISMATCH_INPUT_COUNT,
       is_count = is_inputs || refusal->kind == MISMATCH_OUTPUT_COUNT;
  int64_t most = !is_count ? 0 : is_inputs ? mismatch.form->most_inputs : mismatch.form->most_outputs;
  if (is_count)
    text_format(text, "takes at most %" PRId64 " %s%s for ", most, is_inputs ? "input" : "output",
                PLURAL(most));
  else if (mismatch.missing)
    text_format(text, "needs attribute '%s' on ", mismatch.missing);
  else if (mismatch.value && mismatch.value->string)
    text_format(text, "does not support %s=\"%s\" on ", mismatch.attribute->name->text,
                mismatch.value->string);
  else if (mismatch.value)
    text_format(text, "does not support %s=%g on ", mismatch.attribute->name->text, mismatch.value->number);
  else if (mismatch.attribute)
    text_format(text, "does not know attribute '%s' of ", mismatch.attribute->name->text);
  else
    text_add(text, refusal->kind == REFUSED_PLUGIN         ? "needs a plug-in for "
                   : refusal->kind == MISMATCH_NO_OPERATOR ? "has no operator "
                                                           : "has no kernel for ");
  add_operator(text, node);
  if (is_count)
    text_format(text, ", not %u", is_inputs ? node->input_count : node->output_count);
  if (refusal->kind == MISMATCH_OPSET)
    text_format(text, " at opset %" PRId64, refusal->use->opset);
  if (refusal->kind == MISMATCH_TYPES && node->schema) {
    text_add(text, " with ");
    add_refused_types(text, refusal);
  }
}

static void add_large_pad(Text *text, const NodeUse *use) {
  const Attribute *pads = attribute_among(use->attributes, use->node->attribute_count, "pads"),
                  *kernel = attribute_among(use->attributes, use->node->attribute_count, "kernel_shape");
  for (size_t i = 0;
       pads && kernel && !pads->list.is_stored && !kernel->list.is_stored && i < pads->list.count; i++) {
    int64_t pad = ((const int64_t *)pads->list.items)[i];
    int64_t size = ((const int64_t *)kernel->list.items)[i % kernel->list.count];
    if (pad >= size) {
      text_format(text, ", but has %" PRId64 " for %" PRId64, pad, size);
      return;
    }
  }
}

static void add_limit_subject(Text *text, const Refusal *refusal) {
  const Limit *limit = refusal->limit;
  const char *name = refusal->place.node->op_type->text;
  switch (limit ? limit->restriction : RESTRICTION_NONE) {
  case RESTRICTION_POOL_PADS:
    text_format(text, "needs each pad of %s to be smaller than its kernel", name);
    add_large_pad(text, refusal->use);
    break;
  case RESTRICTION_AUTO_PAD:
    text_format(text, "does not support both 'pads' and 'auto_pad' on %s", name);
    break;
  case RESTRICTION_INVERSE_DFT:
    text_add(text, "does not support both 'onesided' and 'inverse' on DFT");
    break;
  case RESTRICTION_EXTERNAL_SHAPES:
    text_format(text, "cannot read input %s of %s from external data", limit->at, name);
    break;
  default: // not the predicate, which a later profile may word better
    text_add(text, limit ? "has a limit on " : "reuses a buffer for ");
    add_operator(text, refusal->place.node);
  }
}

static void add_import(Text *text, const Target *target, const Refusal *refusal) {
  const OpsetImport *import = refusal->import;
  const OpsetRange *range = target_opsets(target, name_slice(import->domain));
  bool is_too_new = import->version > range->newest;
  text_format(text, "supports '%s' %s opset %" PRId64 ", but %s imports %" PRId64,
              import->domain->length ? import->domain->text : "ai.onnx", is_too_new ? "up to" : "from",
              is_too_new ? range->newest : range->oldest, refusal->place.graph ? "a function" : "the model",
              import->version);
}

void add_subject(Text *text, const Audit *audit, const Refusal *refusal) {
  text_format(text, "%s ", audit->target->name);
  if (refusal->kind == REFUSED_IR)
    text_format(text, "reads IR versions up to %" PRId64 ", but the model has %" PRId64,
                audit->target->newest_ir, audit->candidate.model->ir_version);
  else if (refusal->kind == REFUSED_IMPORT)
    add_import(text, audit->target, refusal);
  else if (refusal->kind == REFUSED_ELEMENT)
    text_format(text, "has no %s tensors", element_name((Element)refusal->detail));
  else if (refusal->kind == REFUSED_LIMIT || refusal->kind == REFUSED_BUFFER)
    add_limit_subject(text, refusal);
  else
    add_mismatch(text, refusal);
  text_format(text, " %d", (int)refusal->elimination);
}
