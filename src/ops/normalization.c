// Normalisations.
#include "ops/normalization.h"

#include <inttypes.h>

#include "ops/channels.h"
#include "ops/operators.h"

static const char each_channel[] = "[C], a value for each channel in the input's dimension 1";

static void require_training_outputs(Op *op) {
  bool is_training = op_int(op, "training_mode") != 0;
  size_t count = op_output_count(op);
  if (count == (is_training ? 3 : 1))
    return;
  op_fail(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE,
          "has %zu output%s, but needs %d with training_mode=%" PRId64, count, PLURAL(count),
          is_training ? 3 : 1, op_int(op, "training_mode"));
  op_help(op, "for inference, keep only Y and set training_mode=0; training also gives the running mean and "
              "variance");
}

static void batch_normalization(Op *op) {
  Shape x = op_shape(op, 0);
  bool is_strict = op_version(op) >= 14;
  // ONNX Runtime takes any value but 1 as false.
  bool is_per_element = op_version(op) == 7 && op_int(op, "spatial") != 1;
  Dim channels = x.rank == 0 || x.rank == 1 ? dim_of(1) : shape_dim(x, 1);
  Shape statistics = is_per_element && x.rank != 1 ? shape_from(x, 1) : SHAPE(channels);
  Breach breach = is_strict ? REJECTED : is_per_element && op_int(op, "spatial") ? TOLERATED : UNRUNNABLE;
  for (size_t input = 1; input <= 4; input++) {
    if (is_strict || op_version(op) == 7)
      statistics =
          op_require_shape(op, breach, input, statistics,
                           is_per_element ? "that of X without the batch, unless spatial=1" : each_channel);
    else
      channels_require_vector(op, input, channels, each_channel);
  }
  if (is_strict)
    require_training_outputs(op);
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);

  op_set_shape(op, 0, x);
  for (size_t output = 1; output < op_output_count(op) && (is_strict || !op_is_reference(op)); output++)
    op_set_shape(op, output, statistics);
}

static void instance_normalization(Op *op) {
  channels_require_image(op, op_rank(op, 0) < 2 ? UNRUNNABLE : TOLERATED, op_shape(op, 0));
  channels_require_vector(op, 1, op_dim(op, 0, 1), each_channel);
  channels_require_vector(op, 2, op_dim(op, 0, 1), each_channel);
  op_keep_shape(op);
}

static void require_float_stash(Op *op, Breach breach) {
  int64_t type = op_int_or(op, "stash_type", ELEMENT_FLOAT);
  if (element_is_float(element_from_number(type)))
    return;
  op_fail(op, breach, RULE_INVALID_ATTRIBUTE_VALUE,
          "has stash_type=%" PRId64 ", which is no floating-point type", type);
  op_help(op, "use 1, which computes the statistics in float");
}

void normalization_require_groups(Op *op, Dim channels, const char *attribute) {
  op_require_at_least(op, UNRUNNABLE, attribute, 1);
  op_require_multiple(op, UNRUNNABLE, channels, "the input's channels", dim_of(op_int(op, attribute)),
                      attribute);
}

static void group_normalization(Op *op) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 2);
  normalization_require_groups(op, op_dim(op, 0, 1), "num_groups");
  require_float_stash(op, UNRUNNABLE);
  for (size_t input = 1; input <= 2; input++) {
    if (op_version(op) < 21)
      channels_require_vector(op, input, dim_of(op_int(op, "num_groups")), "[num_groups] before opset 21");
    else
      channels_require_vector(op, input, op_dim(op, 0, 1),
                              "[C] from opset 21: a value for each channel, not each group");
  }
  op_keep_shape(op);
}

Shape normalization_statistics(Op *op, Shape shape) {
  int64_t stated = op_int_or(op, "axis", -1);
  int axis = op_axis(op, rejected_if(stated < 0), stated, shape.rank);
  if (op_output_count(op) < 2)
    return shape_unknown();
  Shape statistics = shape_slice(shape, 0, axis);
  for (int i = statistics.rank; i >= 0 && i < shape.rank; i++)
    statistics = op_append(op, statistics, dim_of(1));
  return statistics;
}

void normalization_require_factor(Op *op, size_t input, Shape shape) {
  op_require_broadcast_to(op, UNRUNNABLE, input, shape, "the normalised input's");
}

void normalization_set_stash(Op *op, size_t output, Shape statistics) {
  if (op_has_output(op, output))
    op_set_tensor(op, output, op_element_attribute(op, REJECTED, "stash_type", ELEMENT_FLOAT), statistics);
}

static void layer_normalization(Op *op) {
  Shape x = op_shape(op, 0), statistics = normalization_statistics(op, x);
  normalization_set_stash(op, 1, statistics);
  normalization_set_stash(op, 2, statistics);
  normalization_require_factor(op, 1, x);
  normalization_require_factor(op, 2, x);
  if (!op_has_output(op, 1) && !op_has_output(op, 2))
    require_float_stash(op, TOLERATED);
  op_set_shape(op, 0, x);
}

static void rms_normalization(Op *op) {
  Shape x = op_shape(op, 0);
  normalization_statistics(op, x);
  normalization_require_factor(op, 1, x);
  require_float_stash(op, TOLERATED);
  if (op_element(op, 0) && op_element(op, 1) && op_element(op, 0) != op_element(op, 1))
    op_reference_refuses(op, NULL, "has a scale of another type than its input");
  op_set_shape(op, 0, x);
}

static void lp_normalization(Op *op) {
  op_axis(op, UNRUNNABLE, op_int(op, "axis"), op_rank(op, 0));
  op_keep_shape(op);
}

static void mean_variance_normalization(Op *op) {
  // The operator is defined as a function, whose constants are floats.
  if (op_element(op, 0) && op_element(op, 0) != ELEMENT_FLOAT) {
    op_fail(op, REJECTED, RULE_TYPE_NOT_ALLOWED,
            "is defined only for float, whatever its schema lists, but has %s", op_input_text(op, 0));
    op_help(op, "Cast the input to float, and the result back");
  }
  // ONNX Runtime skips the axes that the input lacks, if that leaves any.
  Dims axes = op_attribute_dims(op, "axes");
  int rank = op_rank(op, 0);
  bool runs = false;
  for (size_t i = 0; i < axes.count; i++)
    runs |= axes.at[i].number >= -rank && axes.at[i].number < rank;
  op_axes(op, op_version(op) >= 13 ? REJECTED : runs ? TOLERATED : UNRUNNABLE, axes, rank);
  if (!op_has_attribute(op, "axes") && op_version(op) >= 13)
    op_reference_refuses(op, "axes", "leaves 'axes' at its default, [0,2,3]");
  op_keep_shape(op);
}

static void local_response_normalization(Op *op) {
  op_require_at_least(op, UNRUNNABLE, "size", 1);
  channels_require_image(op, UNRUNNABLE, op_shape(op, 0));
  op_keep_shape(op);
}

static const Operator operators[] = {
    {"BatchNormalization", 15, batch_normalization},
    {"GroupNormalization", 21, group_normalization},
    {"InstanceNormalization", 22, instance_normalization},
    {"LRN", 13, local_response_normalization},
    {"LayerNormalization", 17, layer_normalization},
    {"LpNormalization", 22, lp_normalization},
    {"MeanVarianceNormalization", 13, mean_variance_normalization},
    {"RMSNormalization", 23, rms_normalization},
};

const Family normalization_family = {"", operators, COUNT_OF(operators)};
