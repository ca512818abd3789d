// Operators that make a tensor out of attributes, sizes or another tensor's shape.
#include <math.h>

#include "ops/operators.h"

static void constant_list(Op *op, const char *name, Element element) {
  size_t count = op_list(op, name).count;
  op_set_tensor(op, 0, element, SHAPE(dim_of((int64_t)count)));
  if (count > LIMIT_CONSTANT_ELEMENTS)
    return;
  if (element == ELEMENT_INT64) {
    Dims integers = op_attribute_dims(op, name);
    op_set_integers(op, 0, integers.at, integers.count);
  } else if (element == ELEMENT_FLOAT) {
    Reals reals = op_attribute_reals(op, name);
    op_set_reals(op, 0, reals.at, reals.count);
  }
}

static void constant_sparse(Op *op, const SparseTensor *sparse) {
  Dim *sizes = ARENA_NEW(op_scratch(op), Dim, sparse->rank);
  if (!sizes || !sparse->values)
    return;
  for (size_t i = 0; i < sparse->rank; i++)
    sizes[i] = sparse->dims[i] < 0 ? dim_unknown() : dim_of(sparse->dims[i]);
  op_set_tensor(op, 0, tensor_element(sparse->values),
                op_shape_of(op, (Dims){sizes, sparse->rank, true, true}));
}

// Each attribute of Constant has a type of its own, so the type tells which one it is.
static void constant(Op *op) {
  size_t count;
  const Attribute *value = op_attributes(op, &count);
  if (count != 1) {
    op_fail(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE, "needs exactly one value attribute, but has %zu",
            count);
    op_help(op, "give it one of %s",
            op_version(op) < 12 ? "'value' and 'sparse_value'" : "'value', 'value_*' and 'sparse_value'");
    return;
  }
  switch (value->type) {
  case ATTRIBUTE_TENSOR:
    op_set_constant(op, 0, value->tensors.count ? value->tensors.at : NULL);
    break;
  case ATTRIBUTE_SPARSE_TENSOR:
    if (value->sparse_tensors.count)
      constant_sparse(op, value->sparse_tensors.at);
    break;
  case ATTRIBUTE_INT:
    op_set_tensor(op, 0, ELEMENT_INT64, shape_scalar());
    op_set_integers(op, 0, (Dim[]){dim_of(value->integer)}, 1);
    break;
  case ATTRIBUTE_FLOAT:
    op_set_tensor(op, 0, ELEMENT_FLOAT, shape_scalar());
    op_set_reals(op, 0, (double[]){value->real}, 1);
    break;
  case ATTRIBUTE_STRING:
    op_set_tensor(op, 0, ELEMENT_STRING, shape_scalar());
    break;
  case ATTRIBUTE_INTS:
    constant_list(op, "value_ints", ELEMENT_INT64);
    break;
  case ATTRIBUTE_FLOATS:
    constant_list(op, "value_floats", ELEMENT_FLOAT);
    break;
  case ATTRIBUTE_STRINGS:
    constant_list(op, "value_strings", ELEMENT_STRING);
    break;
  default:
    break;
  }
}

static void require_fill_value(Op *op, const Tensor *value) {
  if (value->rank == 1 && value->dims[0] == 1)
    return;
  if (value->rank == 1)
    op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "value",
               "attribute 'value' has %s elements, but needs 1", op_dim_text(op, dim_of(value->dims[0])));
  else
    op_fail_on(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE, "value",
               "attribute 'value' has %u dimensions, but needs 1", value->rank);
  op_help(op, "give 'value' the shape [1]");
}

static void constant_of_shape(Op *op) {
  Dims sizes = op_integers(op, 0);
  op_require_not_negative(op, REJECTED, sizes, "input");
  bool is_constant = op_is_constant(op, 0);
  op_require_vector(op, 0, is_constant ? UNRUNNABLE : REJECTED, is_constant ? TOLERATED : REJECTED_IF_SEEN);
  const Tensor *value = op_tensor(op, "value");
  if (value)
    require_fill_value(op, value);
  op_set_tensor(op, 0, value ? tensor_element(value) : ELEMENT_FLOAT, op_shape_of(op, sizes));
}

static void shape(Op *op) {
  Shape sizes = op_shape(op, 0);
  if (op_version(op) >= 15) {
    // No rank is past the limit, and this keeps a bound from being taken for AXIS_UNKNOWN.
    int64_t start = op_int(op, "start"), end = op_int_or(op, "end", LIMIT_RANK);
    sizes = shape_slice(sizes, start < -LIMIT_RANK ? 0 : start, end < -LIMIT_RANK ? 0 : end);
  }
  bool is_known = sizes.rank != RANK_UNKNOWN;
  op_set_tensor(op, 0, ELEMENT_INT64, SHAPE(is_known ? dim_of(sizes.rank) : dim_unknown()));
  if (is_known)
    op_set_integers(op, 0, sizes.dims, (size_t)sizes.rank);
}

static void size(Op *op) {
  Dim count = op_count(op, 0);
  op_set_tensor(op, 0, ELEMENT_INT64, shape_scalar());
  op_set_integers(op, 0, &count, 1);
}

// Runtimes subtract in the operands' precision and divide in double.
static Dim real_range_length(Op *op, double start, double limit, double delta) {
  double span = op_element(op, 0) == ELEMENT_DOUBLE ? limit - start : (double)((float)limit - (float)start);
  double length = ceil(span / delta);
  return length <= 0 ? dim_of(0) : length < 0x1p53 ? dim_of((int64_t)length) : dim_unknown();
}

static Dim range_length(Op *op) {
  double start, limit, delta;
  bool has_delta = op_real(op, 2, &delta);
  if (has_delta && delta == 0) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "has a step of 0 in %s", op_input_text(op, 2));
    op_help(op, "it would never reach its limit; the inputs are start, limit and delta, in that order");
    return dim_unknown();
  }
  if (element_is_float(op_element(op, 0)) && has_delta && op_real(op, 0, &start) && op_real(op, 1, &limit))
    return real_range_length(op, start, limit, delta);
  Dim span = op_subtract(op, op_integer(op, 1), op_integer(op, 0));
  return op_max(op, op_ceil_divide(op, span, op_integer(op, 2)), dim_of(0));
}

static void range(Op *op) {
  bool is_constant = op_is_constant(op, 0) && op_is_constant(op, 1) && op_is_constant(op, 2);
  for (size_t input = 0; input < 3; input++) {
    op_require_single(op, rejected_if(is_constant), input);
    op_require_rank(op, is_constant ? REJECTED : TOLERATED, input, 0);
  }
  Element element = op_element(op, 0);
  op_require_not_zero(op, op_integer(op, 2));
  Dim length = range_length(op);
  op_set_shape(op, 0, SHAPE(element_info(element)->bits == 16 ? op_unless_reference(op, length) : length));
}

static void eye_like(Op *op) {
  op_require_rank(op, REJECTED, 0, 2);
  op_set_tensor(op, 0, op_element_attribute(op, REJECTED, "dtype", op_element(op, 0)),
                SHAPE(op_dim(op, 0, 0), op_dim(op, 0, 1)));
}

static const Operator operators[] = {
    {"Constant", 25, constant}, {"ConstantOfShape", 25, constant_of_shape},
    {"EyeLike", 22, eye_like},  {"Range", 27, range},
    {"Shape", 25, shape},       {"Size", 25, size},
};

const Family generators_family = {"", operators, COUNT_OF(operators)};
