// The vocabulary that operator rules are written in.
//
// A rule runs on a node whose arity, attribute types, listed attribute values and input types fit its schema.
// Every function here is total: an absent input, an unknown rank or an axis past the end yields "unknown",
// and a requirement on something unknown holds. Only a node's first fault is reported, and after it the
// outputs are unknown whatever the rule sets. So a rule states its requirements in order, and seldom needs to
// return early. What these functions return lives until the rule does.
#pragma once

#include "base/limits.h"
#include "diag/rules.h"
#include "infer/infer.h"
#include "ir/value_table.h"
#include "wire/list_reader.h"

typedef struct Op Op;

// What comes of breaking a requirement. It is evidence, from which diag/judge.h works out the severity.
enum {
  REJECTED = 1,   // onnx.checker's full check rejects it, where it knows enough to see it
  UNRUNNABLE = 2, // it passes that check, but cannot run
  TOLERATED = 4,  // it passes and runs, so the outputs are kept
  REJECTED_IF_SEEN = REJECTED | TOLERATED, // it runs, but that check rejects it where it can see it
  BY_SYMBOLS = 8, // op_require() adds this if it is broken only while each symbol stands for one size
  LIMITED = 16,   // see limited_by()
};
typedef unsigned Breach;

// For what only counts under a target that has the limit. The outputs are kept.
static inline Breach limited_by(KernelLimit limit) {
  return UNRUNNABLE | LIMITED | (unsigned)limit * 2 * LIMITED;
}

// For what onnx.checker looks at only from some version on, or only in a constant.
static inline Breach rejected_if(bool is_seen) {
  return is_seen ? REJECTED : UNRUNNABLE;
}

// The node

// The opset that its schema dates from.
int op_version(const Op *op);
const char *op_name(const Op *op);
bool op_is(const Op *op, const char *name);
// How many it lists, those left out included.
size_t op_input_count(const Op *op);
size_t op_output_count(const Op *op);
bool op_has_input(const Op *op, size_t input);
bool op_has_output(const Op *op, size_t output);

// Whether this pass is to know no more than onnx.checker does.
bool op_is_reference(const Op *op);

const Model *op_model(const Op *op);
Types *op_types(const Op *op);
Algebra *op_algebra(const Op *op);
// Memory that is released when the rule returns.
Arena *op_scratch(const Op *op);

// Inputs

// Its name in the specification, and in the model.
const char *op_input_role(const Op *op, size_t input);
const char *op_input_name(const Op *op, size_t input);
const Type *op_type(const Op *op, size_t input);
Element op_element(const Op *op, size_t input);
Shape op_shape(const Op *op, size_t input);
int op_rank(const Op *op, size_t input);
// A negative axis counts from the end.
Dim op_dim(const Op *op, size_t input, int64_t axis);
// How many elements it has.
Dim op_count(const Op *op, size_t input);
// Whether it has another number of them than `count`, whatever the symbols stand for.
bool op_count_differs(const Op *op, size_t input, Dim count);

// Attributes. An absent one has the schema's default, or else 0, "" or no members.

typedef ARRAY(const int64_t) Ints;
typedef ARRAY(const float) Floats;
typedef ARRAY(const Slice) Strings;

// NULL unless the node itself has it. References to a function's attributes are resolved.
const Attribute *op_attribute(const Op *op, const char *name);
// All that the node has.
const Attribute *op_attributes(const Op *op, size_t *count);
bool op_has_attribute(const Op *op, const char *name);
int64_t op_int(const Op *op, const char *name);
// `fallback` where neither the node nor this version's schema gives a value.
int64_t op_int_or(const Op *op, const char *name, int64_t fallback);
// Requires it to be positive. Unknown if it is absent or after a fault.
Dim op_size_attribute(Op *op, Breach breach, const char *name);
float op_float(const Op *op, const char *name);
Slice op_string(const Op *op, const char *name);
bool op_string_is(const Op *op, const char *name, const char *value);
// These three read the whole list. Stream one that may be long from op_list().
Ints op_ints(const Op *op, const char *name);
Floats op_floats(const Op *op, const char *name);
Strings op_strings(const Op *op, const char *name);
// The node's own list; empty if it has none.
List op_list(const Op *op, const char *name);
// NULL if absent.
const Tensor *op_tensor(const Op *op, const char *name);
const Type *op_type_attribute(Op *op, const char *name);
// The element type that an integer attribute names: a fault if it names none, `fallback` if it is absent.
Element op_element_attribute(Op *op, Breach breach, const char *name, Element fallback);

// For the few names that runtimes read without regard to case.
bool slice_is_in_any_case(Slice slice, const char *name);

static inline int64_t ints_at(Ints ints, size_t index, int64_t fallback) {
  return index < ints.count ? ints.at[index] : fallback;
}

// The elements of small inputs, constant or computed

// Integers, each of which may be a number, an expression or unknown.
typedef struct {
  const Dim *at;
  size_t count;
  bool is_present; // the node has the input or attribute
  bool is_counted; // `count` is right; else it is 0
} Dims;

typedef struct {
  const double *at;
  size_t count;
  bool is_known;
} Reals;

// Whether it is a Constant or initializer of the node's own graph: onnx.checker reads no other elements.
bool op_is_constant(const Op *op, size_t input);
// False if nothing is known of the elements. It reads none.
bool op_has_elements(const Op *op, size_t input);
// In row-major order, for any rank. If only the shape is known, that many unknowns. Booleans are 0 and 1, and
// a float counts where it is a whole number.
Dims op_integers(Op *op, size_t input);
// For a range check of tuples of `width`: the same, but a larger tensor in the model's file gives four
// tuples, with the two least and the two greatest values of each member.
Dims op_integers_or_extremes(Op *op, size_t input, size_t width);
// The one element of an input; unknown if it has more or fewer.
Dim op_integer(Op *op, size_t input);
// For float and integer inputs alike; known only if every element is a number.
Reals op_reals(Op *op, size_t input);
bool op_real(Op *op, size_t input, double *real);
// An attribute's integers or floats, in the same forms.
Dims op_attribute_dims(Op *op, const char *name);
Reals op_attribute_reals(Op *op, const char *name);
// For an operand that moved: the attribute if this version has one of that name, else the input.
Dims op_operand(Op *op, const char *attribute, size_t input);

static inline Dim dims_at(Dims dims, size_t index) {
  return index < dims.count ? dims.at[index] : dim_unknown();
}

// Negative if it is unknown.
static inline int64_t dims_length(Dims dims) {
  return dims.is_counted ? (int64_t)dims.count : -1;
}

static inline Dims dims_of_shape(Shape shape) {
  return shape.rank == RANK_UNKNOWN ? (Dims){0} : (Dims){shape.dims, (size_t)shape.rank, true, true};
}

static inline bool dim_is_negative(Dim dim) {
  return dim_is_number(dim) && dim.number < 0;
}

// Unknown unless it is a whole number that a double holds exactly.
Dim dim_of_real(double real);
// Whether it is counted and every member is a number.
bool dims_are_numbers(Dims dims);
bool dims_have(Dims dims, int64_t number);
bool dims_have_unknown(Dims dims);

// Arithmetic: see ir/algebra.h

Dim op_add(const Op *op, Dim a, Dim b);
Dim op_subtract(const Op *op, Dim a, Dim b);
Dim op_multiply(const Op *op, Dim a, Dim b);
Dim op_floor_divide(const Op *op, Dim a, Dim b);
Dim op_ceil_divide(const Op *op, Dim a, Dim b);
Dim op_modulo(const Op *op, Dim a, Dim b);
Dim op_min(const Op *op, Dim a, Dim b);
Dim op_max(const Op *op, Dim a, Dim b);
// Of two descriptions of one size, the one that says more.
Dim op_better(const Op *op, Dim a, Dim b);
Dim op_product(const Op *op, Shape shape);
Dim op_sum(const Op *op, Dims dims);

// Whether it holds whatever the symbols stand for. To fail on a comparison, see op_require().
bool op_always_differs(const Op *op, Dim a, Dim b);
bool op_always_at_least(const Op *op, Dim a, Dim b);
bool op_always_less(const Op *op, Dim a, Dim b);
// False if it is 0 or less where each variable is large.
bool op_is_mostly_positive(const Op *op, Dim dim);

// Shapes. They are never changed in place, and an unknown rank carries through.

// Valid to the end of the enclosing block.
#define SHAPE(...) \
  ((Shape){(const Dim[]){__VA_ARGS__}, (int)(sizeof((const Dim[]){__VA_ARGS__}) / sizeof(Dim))})

// What op_axis() returns where it cannot tell. Editing a shape at this axis leaves only its rank known.
enum { AXIS_UNKNOWN = -2 * LIMIT_RANK };

// The dimensions from `start` up to `end`, as a Python slice picks them.
Shape shape_slice(Shape shape, int64_t start, int64_t end);
Shape shape_from(Shape shape, int64_t start);
// That many unknown dimensions; an unknown rank if it is negative.
Shape op_any_shape(Op *op, int64_t rank);
Shape op_shape_of(Op *op, Dims dims);
// A copy of the dimensions, to edit; NULL if the rank is unknown.
Dim *op_copy_dims(Op *op, Shape shape);
Shape op_join(Op *op, Shape a, Shape b);
Shape op_append(Op *op, Shape shape, Dim dim);
Shape op_with_dim(Op *op, Shape shape, int axis, Dim dim);
// With all of `dims` in the place of one dimension.
Shape op_with_dims(Op *op, Shape shape, int axis, Shape dims);
Shape op_without_dim(Op *op, Shape shape, int axis);
// `axis` is the new dimension's place in the result.
Shape op_with_new_dim(Op *op, Shape shape, int axis, Dim dim);

// Outputs. Each starts with the type that the schema's constraints imply, if they do, and an unknown shape.
// Setting one that the node leaves out does nothing.

// A negative size is a fault.
void op_set_shape(Op *op, size_t output, Shape shape);
// Gives the first output the first input's shape, which is the whole rule of many operators.
void op_keep_shape(Op *op);
void op_set_element(Op *op, size_t output, Element element);
void op_set_tensor(Op *op, size_t output, Element element, Shape shape);
void op_set_type(Op *op, size_t output, const Type *type);
const Type *op_output_type(Op *op, size_t output);
// The type and the elements of a tensor in the model.
void op_set_constant(Op *op, size_t output, const Tensor *tensor);
// The elements, after the shape is set; dropped unless they are as many as the shape holds.
void op_set_integers(Op *op, size_t output, const Dim *integers, size_t count);
void op_set_reals(Op *op, size_t output, const double *reals, size_t count);
// Gives the output the input's elements, as a change of shape does.
void op_keep_elements(Op *op, size_t output, size_t input);
// Says that onnx.checker does not infer the shapes that this rule sets, so it would not miss a declaration
// that contradicts them. Not needed where they follow from computed elements, or where it infers nothing at
// all.
void op_reference_skips_shapes(Op *op);
// The same, if the node has the input and that is no constant.
void op_reference_needs_constant(Op *op, size_t input);
// The same for one size: returns it, for use in an output's shape.
Dim op_unless_reference(const Op *op, Dim size);
// A size for which onnx.checker works out another than a run gives. A declaration of either is no error.
// If onnx.checker goes on to refuse the model, that is a `reference-refuses` at this node.
Dim op_disputed(const Op *op, Dim real, Dim reference);
// The same for a shape. It also serves where onnx.checker just knows less.
Shape op_disputed_shape(const Op *op, Shape real, Shape reference);

// Costs

// Unknown if the sizes are.
void op_add_macs(Op *op, Dim macs);
// For an operator whose work is not counted.
void op_leave_uncounted(Op *op);

// Faults

// The message follows the operator's name ("Conv " + "has ..."). The inputs that it does not mention through
// op_input_text() are listed after it, unless it is about an attribute. Returns false.
bool op_fail(Op *op, Breach breach, RuleId rule, const char *format, ...) COLD PRINTF_LIKE(4);
// The same, for a fault of one attribute or operand among several. Baselines know it by `subject`.
bool op_fail_on(Op *op, Breach breach, RuleId rule, const char *subject, const char *format, ...) COLD
    PRINTF_LIKE(5);
// Says what to do about the fault that the call just before this one reported, if it did.
void op_help(Op *op, const char *format, ...) PRINTF_LIKE(2);
// Folds that fault with those of other operators that have this cause.
void op_liken(Op *op, const char *cause);
// Warns that onnx.checker will refuse this valid node. `subject` may be NULL.
void op_reference_refuses(Op *op, const char *subject, const char *format, ...) PRINTF_LIKE(3);
// Warns that part of the node went unchecked because of a limit.
void op_give_up(Op *op, const char *format, ...) PRINTF_LIKE(2);
bool op_has_failed(const Op *op);

// For messages only, because they allocate: "'image' (float[1,3,8,8])", "seq + 1", "[1,3,8,8]".
const char *op_input_text(Op *op, size_t input);
// "input X", by its name in the specification.
const char *op_role_text(Op *op, size_t input);
const char *op_dim_text(Op *op, Dim dim);
const char *op_shape_text(Op *op, Shape shape);
const char *op_dims_text(Op *op, Dims dims);
const char *op_type_text(Op *op, const Type *type);
const char *op_slice_text(Op *op, Slice slice);

static inline const char *dim_plural(Dim count) {
  return dim_is(count, 1) ? "" : "s";
}

// Conditions

// What is known to speak against one, from the least on.
typedef enum { UNREFUTED, REFUTED_BY_SYMBOLS, REFUTED } Refutation;

typedef struct {
  const Predicate *predicate; // what it asks of the variables
  Refutation refutation;
  bool is_partial; // it also asks something of sizes that depend on the data
} Condition;

static inline Condition known_to(bool holds) {
  return holds ? (Condition){0} : (Condition){predicate_false(), REFUTED, false};
}

// Also true where a size is unknown.
static inline bool condition_is_met(Condition condition) {
  return !condition.predicate && !condition.refutation && !condition.is_partial;
}

Condition op_either(Op *op, Condition a, Condition b);
Condition op_both(Op *op, Condition a, Condition b);
// The shape holds no element.
Condition op_is_empty(Op *op, Shape shape);
Condition op_equal(Op *op, Dim a, Dim b);
Condition op_at_most(Op *op, Dim a, Dim b);
Condition op_divides(Op *op, Dim divisor, Dim dividend);
// It is within an axis of that size, where a negative index counts from the end.
Condition op_indexes(Op *op, Dim index, Dim size);
// Each is from `lowest` to `highest`. `culprit` gets the first that is most surely not.
Condition op_all_within(Op *op, Dims values, Dim lowest, Dim highest, Dim *culprit);
// 0 unless the condition is refuted, and else the breach to hand to op_fail(). One that depends on the sizes
// becomes a requirement of the model, unless its breach is tolerated.
Breach op_require(Op *op, Breach breach, Condition condition);
// The same for `lowest <= size`, where only numbers give a breach.
Breach op_require_size(Op *op, Breach breach, Dim size, int64_t lowest);
// Requires it of a formula, and leaves a number to the rule.
void op_require_not_zero(Op *op, Dim value);
// Says that the requirements so far make it that large.
void op_assume_at_least(Op *op, Dim size, int64_t lowest);
// Says that the node may fail at some sizes in a way that the rule cannot state.
void op_leave_gap(Op *op, GapKind kind);
// Says that the node appends to a tensor of this length.
void op_appends_to(Op *op, Dim length);

// Requirements. Those that return a bool return false if they report a fault.
// `meaning` says where the expected size comes from: "the weights' channels times group".

bool op_require_rank(Op *op, Breach breach, size_t input, int rank);
bool op_require_rank_between(Op *op, Breach breach, size_t input, int lowest, int highest);
bool op_require_rank_at_least(Op *op, Breach breach, size_t input, int lowest);
// Exactly one element, at any rank.
bool op_require_single(Op *op, Breach breach, size_t input);
// So many elements, in any shape.
void op_require_count(Op *op, Breach breach, size_t input, Dim count, const char *meaning);
// Two optional inputs that go together.
void op_require_together(Op *op, Breach breach, size_t first, size_t second);
// These two return all that is then known of the dimension or shape.
Dim op_require_dim(Op *op, Breach breach, size_t input, int64_t axis, Dim expected, const char *meaning);
Shape op_require_shape(Op *op, Breach breach, size_t input, Shape expected, const char *meaning);
// `what` names the two in the plural: "the batch sizes of Q and K".
Dim op_unify(Op *op, Breach breach, Dim a, Dim b, const char *what);
// "needs `what` to be a multiple of `divisor_name`"; returns the quotient.
Dim op_require_multiple(Op *op, Breach breach, Dim dividend, const char *what, Dim divisor,
                        const char *divisor_name);
// Multidirectional broadcasting; returns the result.
Shape op_broadcast(Op *op, Breach breach, Shape a, Shape b);
// Unidirectional broadcasting.
bool op_require_broadcast_to(Op *op, Breach breach, size_t input, Shape target, const char *meaning);
// `target`, with the sizes that follow from the input's being broadcast to it.
Shape op_broadcast_target(Op *op, size_t input, Shape target);

// An integer attribute, or each member of a list of them, if the node has it.
bool op_require_at_least(Op *op, Breach breach, const char *attribute, int64_t lowest);
bool op_require_between(Op *op, Breach breach, const char *attribute, int64_t lowest, int64_t highest);
// The length of a list attribute, if the node has it and `length` is not negative.
bool op_require_length(Op *op, Breach breach, const char *attribute, int64_t length, const char *meaning);
// The same fault, for lengths that the rule measures itself.
bool op_fail_length(Op *op, Breach breach, const char *attribute, int64_t length, int64_t needed,
                    const char *meaning);

// An operand's values, under its `name` in the specification. A negative `length` holds.
bool op_require_values(Op *op, Breach breach, Dims values, const char *name, int64_t length,
                       const char *meaning);
bool op_require_not_negative(Op *op, Breach breach, Dims values, const char *name);

// These three know what comes of breaking them.
// An attribute of 0 or 1. Any other value is tolerated.
bool op_require_flag(Op *op, const char *attribute);
// One element at another rank is tolerated, and any other count cannot run.
void op_require_scalar(Op *op, size_t input);
void op_require_vector(Op *op, size_t input, Breach if_scalar, Breach if_higher);

// Axes

// An axis from -rank to rank - 1, counted from the front. With an unknown rank, one that is not negative
// is returned as it is.
int op_axis(Op *op, Breach breach, int64_t axis, int rank);

typedef struct {
  uint64_t set; // a bit for each axis, counted from the front
  bool is_known;
  bool has_repeats;
} Axes;

// Requires each known member to be an axis. The set is known if the rank and every member are.
Axes op_axes(Op *op, Breach breach, Dims axes, int rank);
// The same, and no axis twice.
Axes op_distinct_axes(Op *op, Breach breach, Dims axes, int rank);

// `axes` if the node gives them, or else the first `count` axes. Not counted if `count` is negative.
Dims op_axes_or_first(Op *op, Dims axes, int64_t count);
// Whether the axes count from the front and are in order, as onnx.checker's oldest rules assume.
bool dims_are_ascending(Dims axes);

// A member of axes that op_axes() knows, counted from the front.
static inline int dims_axis_at(Dims axes, size_t index, int rank) {
  int64_t axis = dims_at(axes, index).number;
  return (int)(axis < 0 ? axis + rank : axis);
}

static inline bool axes_have(Axes axes, int axis) {
  return axis >= 0 && axis < LIMIT_RANK && (axes.set >> axis & 1);
}
