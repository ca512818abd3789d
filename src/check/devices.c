// Device configurations, and how nodes are sharded over them.
#include <inttypes.h>

#include "check/checker.h"

static void check_configuration(Checker *checker, Map *named, size_t position) {
  Findings *findings = checker->findings;
  DeviceConfiguration *configuration = &checker->model->configurations.at[position];
  Place place = place_at(place_item(place_of_model(), "configuration", position), configuration->offset);
  const char *name = configuration->name->text;
  void **slot = pair_slot(named, configuration->name, NULL);
  if (!configuration->name->length) {
    findings_add(findings, RULE_INVALID_DEVICE_CONFIGURATION, place, "a device configuration has no name");
    findings_help(findings, "name it, so that nodes can refer to it");
  } else if (slot && *slot) {
    findings_add(findings, RULE_INVALID_DEVICE_CONFIGURATION, place,
                 "another device configuration is also named '%s'", name);
    findings_about(findings, name);
    findings_help(findings, "give each its own name");
  } else if (slot) {
    *slot = configuration;
  }
  if (configuration->device_count <= 0) {
    findings_add(findings, RULE_INVALID_DEVICE_CONFIGURATION, place, "device configuration '%s' %s", name,
                 configuration->has_device_count ? "has a num_devices below 1" : "states no num_devices");
    findings_about(findings, name);
    findings_help(findings, "set num_devices to the number of devices");
  } else if (configuration->device_name_count &&
             configuration->device_name_count != (uint32_t)configuration->device_count) {
    findings_add(findings, RULE_INVALID_DEVICE_CONFIGURATION, place,
                 "device configuration '%s' has num_devices %d, but names %u", name,
                 configuration->device_count, configuration->device_name_count);
    findings_about(findings, name);
    findings_help(findings, "name every device, or none");
  }
}

// The rank that the model states for a value, or -1.
static int64_t stated_rank(const Value *value) {
  if (value && value->declaration && value->declaration->type->has_shape)
    return (int64_t)value->declaration->type->dims.count;
  return value && value->kind == VALUE_INITIALIZER ? (int64_t)value->initializer->rank : -1;
}

static void check_sharded_dim(Checker *checker, const Operand *operand, ShardedDim dim, Place place) {
  Findings *findings = checker->findings;
  int64_t rank = stated_rank(operand->value);
  if (!dim.has_axis || !dim.has_every_shard_count) {
    findings_add(findings, RULE_INVALID_SHARDING, place, "a sharded dimension of '%s' states no %s",
                 operand->name->text, dim.has_axis ? "num_shards" : "axis");
    findings_about(findings, operand->name->text);
    findings_help(findings, "state the axis, and the number of shards in each simple_sharding");
  } else if (rank >= 0 && (dim.axis < -rank || dim.axis >= rank)) {
    findings_add(findings, RULE_INVALID_SHARDING, place,
                 "'%s' is sharded on axis %" PRId64 ", but has rank %" PRId64, operand->name->text, dim.axis,
                 rank);
    findings_about(findings, operand->name->text);
    findings_help(findings, "correct the axis");
  }
}

// The node's operands are marked.
static void check_sharding(Checker *checker, const Node *node, const Sharding *sharding, Place place) {
  const Name *name = sharding->tensor_name;
  if (!name->length || !marks_has(&checker->marks, name)) {
    findings_add(checker->findings, RULE_INVALID_SHARDING, place,
                 "the sharded tensor '%s' is not an input or output of the node", name->text);
    findings_about(checker->findings, name->text);
    findings_help(checker->findings, "set tensor_name to one of the node's inputs or outputs");
    return;
  }
  const Operand *operand = &node->operands[marks_position(&checker->marks, name)];
  for (size_t i = 0; i < sharding->dims.count; i++)
    check_sharded_dim(checker, operand, sharding->dims.at[i], place_item(place, "sharded_dim", i));
}

static void check_node_devices(Checker *checker, const Map *named, const Node *node) {
  size_t operand_count = (size_t)node->input_count + node->output_count;
  marks_start_list(&checker->marks, operand_count);
  for (size_t i = 0; i < operand_count; i++)
    marks_set(&checker->marks, node->operands[i].name, i);
  for (size_t i = 0; i < node->extras->devices.count; i++) {
    const NodeDevices *devices = &node->extras->devices.at[i];
    Place place = place_item(place_of_node(node), "device_configurations", i);
    const Name *id = devices->configuration_id;
    if (!pair_get(named, id, NULL) &&
        report_once(checker, (Recurring){RULE_UNKNOWN_DEVICE_CONFIGURATION, "nodes", .name = id}, place,
                    "the model has no device configuration named '%s'", id->text))
      findings_help(checker->findings, "add it to the model's configuration, or correct configuration_id");
    for (size_t j = 0; j < devices->shardings.count; j++)
      check_sharding(checker, node, &devices->shardings.at[j], place_item(place, "sharding_spec", j));
  }
}

void check_devices(Checker *checker) {
  const Model *model = checker->model;
  Map named = map_new(&checker->arena);
  for (size_t i = 0; i < model->configurations.count; i++)
    check_configuration(checker, &named, i);
  for (size_t i = 0; checker->has_devices && i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    for (size_t j = 0; j < graph->nodes.count; j++) {
      const Node *node = &graph->nodes.at[j];
      if (node->extras && node->extras->devices.count)
        check_node_devices(checker, &named, node);
    }
  }
}
