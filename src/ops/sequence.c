// Sequences and optionals. A sequence's type has the shape that all its tensors share.
#include "infer/extents.h"
#include "infer/subgraphs.h"
#include "ops/operators.h"

static const Type *member_of(Op *op, size_t input) {
  const Type *container = op_type(op, input);
  return container ? container->inner : NULL;
}

static void set_sequence(Op *op, size_t output, Element element, Shape shape) {
  op_set_type(op, output, type_sequence(op_types(op), type_tensor(op_types(op), element, shape)));
}

// Runtimes read the first element of a longer position. An insertion may also come after the last tensor.
static void require_position(Op *op, size_t input, bool inserts) {
  op_require_single(op, dim_is(op_count(op, input), 0) ? UNRUNNABLE : TOLERATED, input);
  Dim length = op_length(op, 0),
      position = op_has_input(op, input) ? op_integer(op, input) : dim_of(inserts ? 0 : -1);
  if (!dim_is_known(length) && (op_has_input(op, input) || !inserts))
    op_leave_gap(op, GAP_SHAPE);
  Dim highest = inserts ? length : op_subtract(op, length, dim_of(1));
  Breach broken = dim_is_known(position)
                      ? op_require(op, UNRUNNABLE,
                                   op_both(op, op_at_most(op, op_subtract(op, dim_of(0), length), position),
                                           op_at_most(op, position, highest)))
                      : op_require_extents(op, input, 0, 1, op_add(op, highest, dim_of(1)), &position);
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the position %s, but %s holds %s tensor%s",
            op_dim_text(op, position), op_input_text(op, 0), op_dim_text(op, length), dim_plural(length));
    op_help(op, "if the number of tensors follows an input's size, tracing has fixed it at the example's");
  }
}

static void sequence_empty(Op *op) {
  set_sequence(op, 0, op_element_attribute(op, REJECTED, "dtype", ELEMENT_FLOAT), shape_unknown());
  op_set_length(op, 0, dim_of(0));
}

static void sequence_construct(Op *op) {
  const Type *member = op_type(op, 0), *any = member;
  for (size_t i = 1; i < op_input_count(op); i++) {
    member = type_union(op_types(op), member, op_type(op, i));
    any = any ? any : op_type(op, i);
  }
  set_sequence(op, 0, type_element(any), type_shape(member));
  op_set_length(op, 0, dim_of((int64_t)op_input_count(op)));
}

static void sequence_insert(Op *op) {
  const Type *member = member_of(op, 0), *added = op_type(op, 1);
  if (types_conflict(member, added)) {
    const char *tensor = op_input_text(op, 1);
    op_fail_on(op, REJECTED, RULE_TYPE_MISMATCH, op_input_name(op, 1), "cannot put %s into %s", tensor,
               op_input_text(op, 0));
    op_help(op, "a sequence holds tensors of one element type; Cast the tensor");
  }
  set_sequence(op, 0, type_element(type_merge(op_types(op), member, added)),
               type_shape(type_union(op_types(op), member, added)));
  require_position(op, 2, true);
  op_set_length(op, 0, op_add(op, op_length(op, 0), dim_of(1)));
}

static void sequence_at(Op *op) {
  op_set_type(op, 0, member_of(op, 0));
  require_position(op, 1, false);
}

static void sequence_erase(Op *op) {
  op_set_type(op, 0, op_type(op, 0));
  require_position(op, 1, false);
  op_set_length(op, 0, op_subtract(op, op_length(op, 0), dim_of(1)));
}

static void give_scalar(Op *op) {
  op_set_shape(op, 0, shape_scalar());
}

static void sequence_length(Op *op) {
  Dim length = op_length(op, 0);
  give_scalar(op);
  if (dim_is_known(length))
    op_set_integers(op, 0, &length, 1);
}

// The size of the parts that a list of lengths makes, if they have one size.
static Dim listed_part_size(Op *op, Dims lengths, Dim whole) {
  Dim sum = op_sum(op, lengths), part = dims_at(lengths, 0);
  for (size_t i = 0; i < lengths.count; i++)
    part = dim_same(part, lengths.at[i]) ? part : dim_unknown();
  Breach broken = op_require(op, REJECTED, op_equal(op, sum, whole));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "splits a size of %s into %s, which add up to %s",
            op_dim_text(op, whole), op_dims_text(op, lengths), op_dim_text(op, sum));
    op_help(op, "the lengths must add up to the size of the axis");
  }
  return part;
}

// ONNX Runtime reads an empty list as none at all, and onnx.checker rejects a constant one.
static void fail_empty_list(Op *op, Dim whole) {
  bool is_seen = op_is_constant(op, 1) && op_rank(op, 0) != RANK_UNKNOWN;
  Breach broken = is_seen ? REJECTED_IF_SEEN : op_require(op, TOLERATED, op_equal(op, whole, dim_of(0)));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has an empty list of lengths in %s", op_input_text(op, 1));
    op_help(op, "list the lengths of the parts, or leave 'split' out for parts of length 1");
  }
}

static Dim part_size(Op *op, Dim whole) {
  Dims lengths = op_integers(op, 1);
  if (dims_length(lengths) == 0) {
    fail_empty_list(op, whole);
    return dim_unknown();
  }
  bool is_scalar = op_rank(op, 1) == 0;
  Dim part = is_scalar                        ? dims_at(lengths, 0)
             : op_rank(op, 1) == RANK_UNKNOWN ? dim_unknown()
                                              : listed_part_size(op, lengths, whole);
  Dim length;
  Breach broken = op_require(op, rejected_if(is_scalar),
                             op_all_within(op, lengths, dim_of(is_scalar), dim_unknown(), &length));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "cannot make a part of length %s", op_dim_text(op, length));
    op_help(op, "a scalar 'split' must be positive, and the members of a list must not be negative");
  }
  // ONNX Runtime reads the lengths at any rank.
  op_require_rank_between(op, TOLERATED, 1, 0, 1);
  // With a scalar, the last part takes what is left.
  return !is_scalar || dim_is(op_modulo(op, whole, part), 0) ? part : dim_unknown();
}

static void split_to_sequence(Op *op) {
  Shape shape = op_shape(op, 0);
  int axis = op_axis(op, REJECTED, op_int(op, "axis"), shape.rank);
  Dim whole = shape_dim(shape, axis), listed = op_rank(op, 1) == 1 ? op_dim(op, 1, 0) : dim_unknown();
  if (!op_has_input(op, 1) || op_rank(op, 1) == 0)
    op_set_length(op, 0, op_ceil_divide(op, whole, op_has_input(op, 1) ? op_integer(op, 1) : dim_of(1)));
  else if (!dim_is(listed, 0))
    op_set_length(op, 0, listed);
  if (op_has_input(op, 1))
    shape = op_with_dim(op, shape, axis, part_size(op, shape_dim(shape, axis)));
  else
    shape =
        op_int(op, "keepdims") ? op_with_dim(op, shape, axis, dim_of(1)) : op_without_dim(op, shape, axis);
  set_sequence(op, 0, op_element(op, 0), shape);
}

static void concat_from_sequence(Op *op) {
  Shape shape = type_shape(member_of(op, 0));
  bool stacks = op_int(op, "new_axis");
  op_require_between(op, shape.rank == RANK_UNKNOWN ? TOLERATED : REJECTED, "new_axis", 0, 1);
  if (shape.rank != RANK_UNKNOWN) {
    int axis = op_axis(op, REJECTED, op_int(op, "axis"), shape.rank + stacks);
    Dim length = op_length(op, 0);
    shape = (stacks ? op_with_new_dim : op_with_dim)(
        op, shape, axis, stacks ? length : op_multiply(op, length, shape_dim(shape, axis)));
  }
  op_set_tensor(op, 0, type_element(member_of(op, 0)), shape);
}

static void sequence_map(Op *op) {
  const Graph *body = op_graph(op, "body");
  Argument *arguments = ARENA_NEW(op_scratch(op), Argument, op_input_count(op));
  if (!arguments ||
      !op_require_graph_inputs(op, "body", op_input_count(op), "one for each input of the node") ||
      !op_require_graph_outputs(op, "body", op_output_count(op), "one for each output of the node"))
    return;
  for (size_t i = 0; i < op_input_count(op); i++)
    arguments[i].type = type_is_tensor(op_type(op, i)) ? op_type(op, i) : member_of(op, i);
  op_run_graph(op, body, (GraphRun){arguments, op_input_count(op), .reach = REACH_MAYBE});
  for (size_t i = 0; i < op_output_count(op); i++)
    op_set_type(op, i, type_sequence(op_types(op), op_graph_output(op, body, i)));
}

static void optional(Op *op) {
  if (!op_has_input(op, 0) && !op_has_attribute(op, "type")) {
    op_fail_on(op, REJECTED, RULE_INVALID_OPERAND, "type", "has neither an input nor the attribute 'type'");
    op_help(op, "an empty optional needs 'type' to say what it would hold");
  }
  op_set_type(
      op, 0,
      type_optional(op_types(op), op_has_input(op, 0) ? op_type(op, 0) : op_type_attribute(op, "type")));
}

static void optional_get_element(Op *op) {
  const Type *type = op_type(op, 0);
  op_set_type(op, 0, type && type->kind == KIND_OPTIONAL ? type->inner : type);
}

static const Operator operators[] = {
    {"ConcatFromSequence", 11, concat_from_sequence},
    {"Optional", 15, optional},
    {"OptionalGetElement", 18, optional_get_element},
    {"OptionalHasElement", 18, give_scalar},
    {"SequenceAt", 11, sequence_at},
    {"SequenceConstruct", 11, sequence_construct},
    {"SequenceEmpty", 11, sequence_empty},
    {"SequenceErase", 11, sequence_erase},
    {"SequenceInsert", 11, sequence_insert},
    {"SequenceLength", 11, sequence_length},
    {"SequenceMap", 17, sequence_map},
    {"SplitToSequence", 24, split_to_sequence},
};

const Family sequence_family = {"", operators, COUNT_OF(operators)};
