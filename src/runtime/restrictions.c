// What a runtime demands of a node beyond its types and single attribute values.
#include <inttypes.h>

#include "ir/place.h"
#include "runtime/audit.h"
#include "schema/shape_inputs.h"

unsigned restrictions_on(const Target *target, const Schema *schema) {
  if (schema->origin != SCHEMA_STANDARD)
    return 0;
  Slice name = slice_of(schema->name);
  bool is_pool = slice_is(name, "AveragePool") || slice_is(name, "LpPool") || slice_is(name, "MaxPool");
  bool is_convolution = slice_is(name, "Conv") || slice_is(name, "ConvTranspose");
  return target->restrictions &
         ((unsigned)is_pool << RESTRICTION_POOL_PADS | (unsigned)is_convolution << RESTRICTION_AUTO_PAD |
          (unsigned)slice_is(name, "DFT") << RESTRICTION_INVERSE_DFT |
          (unsigned)schema_has_shape_inputs(schema) << RESTRICTION_EXTERNAL_SHAPES);
}

static bool lacks_restriction(const Target *target, const void *restriction) {
  return !(target->restrictions >> *(const Restriction *)restriction & 1);
}

static Refusal refusal_of(Audit *audit, Restriction restriction, Place place) {
  return (Refusal){.rule = RULE_TARGET_UNSUPPORTED_NODE,
                   .place = place,
                   .kind = REFUSED_RESTRICTION,
                   .detail = restriction,
                   .elimination = elimination_of_node(&audit->optimiser, place.node),
                   .places = "nodes"};
}

static void finish(Audit *audit, const Refusal *refusal, const char *help) {
  Restriction restriction = (Restriction)refusal->detail;
  text_add(&audit->help, help);
  help_with_release(audit, lacks_restriction, &restriction);
  refusal_finish(audit, refusal);
}

// NULL unless the node itself gives it, with that type, and it is in memory.
static const Attribute *list_attribute(const Node *node, const char *name, AttributeType type) {
  const Attribute *attribute = node_attribute(node, name);
  return attribute && !attribute->reference && attribute->type == type && !attribute->list.is_stored
             ? attribute
             : NULL;
}

static void check_pool_pads(Audit *audit, const Node *node) {
  const Attribute *pads = list_attribute(node, "pads", ATTRIBUTE_INTS);
  const Attribute *kernel = list_attribute(node, "kernel_shape", ATTRIBUTE_INTS);
  for (size_t i = 0;
       pads && kernel && pads->list.count == 2 * (size_t)kernel->list.count && i < pads->list.count; i++) {
    int64_t pad = ((const int64_t *)pads->list.items)[i];
    int64_t size = ((const int64_t *)kernel->list.items)[i % kernel->list.count];
    if (size <= 0 || pad < size)
      continue;
    Refusal refusal = refusal_of(audit, RESTRICTION_POOL_PADS, place_of_attribute(node, pads));
    refusal.pad = pad;
    refusal.size = size;
    if (refusal_start(audit, &refusal)) {
      text_format(&audit->message,
                  "needs each pad of %s to be smaller than its kernel, but has %" PRId64 " for %" PRId64,
                  node->op_type->text, pad, size);
      finish(audit, &refusal, "pad with a Pad node before it");
    }
    return;
  }
}

static void check_auto_pad(Audit *audit, const Node *node) {
  const Attribute *mode = list_attribute(node, "auto_pad", ATTRIBUTE_STRING);
  const Attribute *pads = mode ? list_attribute(node, "pads", ATTRIBUTE_INTS) : NULL;
  if (!pads || !mode->list.count || slice_is((Slice){mode->list.items, mode->list.count}, "NOTSET"))
    return;
  Refusal refusal = refusal_of(audit, RESTRICTION_AUTO_PAD, place_of_attribute(node, pads));
  if (refusal_start(audit, &refusal)) {
    text_format(&audit->message, "does not support both 'pads' and 'auto_pad' on %s", node->op_type->text);
    finish(audit, &refusal, "remove one of them");
  }
}

static bool is_set(const Node *node, const char *flag) {
  const Attribute *attribute = node_attribute(node, flag);
  return attribute && !attribute->reference && attribute->type == ATTRIBUTE_INT && attribute->integer;
}

static void check_inverse_dft(Audit *audit, const Node *node) {
  if (!is_set(node, "onesided") || !is_set(node, "inverse"))
    return;
  Refusal refusal = refusal_of(audit, RESTRICTION_INVERSE_DFT, place_of_node(node));
  if (refusal_start(audit, &refusal)) {
    text_add(&audit->message, "does not support both 'onesided' and 'inverse' on DFT");
    finish(audit, &refusal, "mirror the spectrum first, and leave out 'onesided'");
  }
}

static void check_external_shapes(Audit *audit, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++) {
    if (!is_external_shape_input(node, i))
      continue;
    Refusal refusal = refusal_of(audit, RESTRICTION_EXTERNAL_SHAPES, place_of_input(node, i));
    refusal.elimination = ELIMINATION_NONE; // it is read before the optimiser runs
    // The others are read only if the runtime knows enough of the node's other shapes.
    refusal.is_unsure = !name_is(node->op_type, "Reshape") || node->graph->role != GRAPH_MAIN;
    if (refusal_start(audit, &refusal)) {
      text_format(&audit->message, "cannot read input %s of %s from external data",
                  schema_operand(&node->schema->inputs, i)->name, node->op_type->text);
      finish(audit, &refusal,
             "keep small tensors inside the model, as onnx.save does with size_threshold=1024");
    }
    return;
  }
}

void check_restrictions(Audit *audit, const Node *node, unsigned restrictions) {
  if (restrictions >> RESTRICTION_POOL_PADS & 1)
    check_pool_pads(audit, node);
  if (restrictions >> RESTRICTION_AUTO_PAD & 1)
    check_auto_pad(audit, node);
  if (restrictions >> RESTRICTION_INVERSE_DFT & 1)
    check_inverse_dft(audit, node);
  if (restrictions >> RESTRICTION_EXTERNAL_SHAPES & 1)
    check_external_shapes(audit, node);
}
