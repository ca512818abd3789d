// The ranges of values.
#include "infer/extents.h"

#include "infer/inference.h"

static Extents extents_of_elements(Op *op, Dims elements, bool are_all) {
  if (!elements.count)
    return (Extents){0};
  Extents extents = extents_between(elements.at[0], elements.at[0], true);
  extents.is_consecutive = are_all;
  for (size_t i = 1; i < elements.count; i++) {
    Dim next = elements.at[i];
    extents.is_consecutive &= dim_same(next, op_add(op, elements.at[i - 1], dim_of(1)));
    extents.at[0] = (Extent){op_min(op, extents.at[0].least, next), op_max(op, extents.at[0].greatest, next)};
  }
  return dim_is_known(extents.at[0].least) ? extents : (Extents){0};
}

Extents op_extents(Op *op, size_t input) {
  const Fact *fact = op_has_input(op, input) ? op->inputs[input] : NULL;
  if (!fact || !type_is_tensor(fact->type) || op->inference->is_reference)
    return (Extents){0};
  if (fact->extents) {
    op->assumptions |= fact->element_assumptions;
    return *fact->extents;
  }
  size_t count;
  bool is_small = shape_is_small(type_shape(fact->type), LIMIT_CONSTANT_ELEMENTS, &count);
  if (!op_has_elements(op, input) ||
      (element_is_float(op_element(op, input)) && !dim_is(op_count(op, input), 1)))
    return (Extents){0};
  return extents_of_elements(op, op_integers_or_extremes(op, input, 1), is_small);
}

bool op_follows_sizes(Op *op, size_t input) {
  const Fact *fact = op_has_input(op, input) ? op->inputs[input] : NULL;
  const Contents *contents = fact && fact->contents && !fact->contents->are_reals ? fact->contents : NULL;
  for (size_t i = 0; contents && i < contents->count; i++)
    if (!dim_is_number(contents->elements[i].integer))
      return true;
  return fact && fact->extents;
}

void op_set_extents(Op *op, size_t output, Extents extents) {
  if (extents.count && op_has_output(op, output))
    op->outputs[output].extents = extents_intern(op->inference->table, &extents);
}

Extents op_merge_extents(Op *op, Extents extents) {
  for (; extents.count > 1; extents.count--) {
    Extent *last = &extents.at[extents.count - 1];
    extents.at[0] = (Extent){op_min(op, extents.at[0].least, last->least),
                             op_max(op, extents.at[0].greatest, last->greatest)};
    *last = (Extent){0};
  }
  return extents;
}

void op_lose_extents(Op *op) {
  bool follows_sizes = false;
  for (size_t i = 0; i < op_input_count(op); i++)
    follows_sizes |= op_follows_sizes(op, i);
  for (size_t i = 0; follows_sizes && i < op_output_count(op); i++)
    if (element_is_integer(type_element(op->outputs[i].type)))
      op_set_extents(op, i, extents_lost());
}

Dim op_length(Op *op, size_t input) {
  const Fact *fact = op_has_input(op, input) ? op->inputs[input] : NULL;
  if (!fact || !fact->extents || type_is_tensor(fact->type))
    return dim_unknown();
  op->assumptions |= fact->element_assumptions;
  return fact->extents->at[0].least;
}

void op_set_length(Op *op, size_t output, Dim length) {
  if (dim_is_known(length) && !op->inference->is_reference)
    op_set_extents(op, output, extents_between(length, length, true));
}

Breach op_require_extents(Op *op, size_t input, size_t member, size_t width, Dim size, Dim *culprit) {
  Extents extents = op_extents(op, input);
  if (!extents.count)
    return 0;
  bool is_own = extents.count == width;
  Extent extent = is_own ? extents.at[member] : op_merge_extents(op, extents).at[0];
  Condition low = op_at_most(op, op_subtract(op, dim_of(0), size), extent.least);
  Condition high = op_at_most(op, extent.greatest, op_subtract(op, size, dim_of(1)));
  Condition fits = op_either(op, op_both(op, low, high), op_is_empty(op, op_shape(op, input)));
  // A branch in a loop may be there to keep the last iterations from the node.
  bool is_reached = extents.is_reached && (is_own || width == 1) &&
                    (!extents.is_per_iteration || op->inference->situation.reach == REACH_ALWAYS);
  if (!dim_is_known(extent.least) || !dim_is_known(extent.greatest) ||
      (!is_reached && !condition_is_met(fits)))
    op_leave_gap(op, GAP_VALUES);
  *culprit = low.refutation > high.refutation ? extent.least : extent.greatest;
  return is_reached ? op_require(op, UNRUNNABLE, fits) : 0;
}
