// How a node is spread over devices.
#include "wire/loader.h"

static void load_sharded_dim(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__ShardedDimProto *proto = record_decode(record);
  if (!proto)
    return;
  ShardedDim *dim = item;
  *dim = (ShardedDim){.axis = proto->axis, .has_axis = proto->has_axis, .has_every_shard_count = true};
  for (const Part *each = record_take(record, FIELD_SHARDED_DIM_SIMPLE_SHARDING); each; each = each->next) {
    const Onnx__SimpleShardedDimProto *simple = record_decode(record_frame(&loader->decoder, each));
    dim->has_every_shard_count &= simple && simple->has_num_shards;
  }
  record_close(record);
}

static void load_sharding(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__ShardingSpecProto *proto = record_decode(record);
  if (!proto)
    return;
  Sharding *sharding = item;
  sharding->tensor_name = load_name(loader, proto->tensor_name);
  LOAD_ARRAY(loader, record, FIELD_SHARDING_SPEC_SHARDED_DIM, load_sharded_dim, sharding->dims);
  record_close(record);
}

void load_node_devices(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__NodeDeviceConfigurationProto *proto = record_decode(record);
  if (!proto)
    return;
  NodeDevices *devices = item;
  devices->configuration_id = load_name(loader, proto->configuration_id);
  LOAD_ARRAY(loader, record, FIELD_NODE_DEVICE_CONFIGURATION_SHARDING_SPEC, load_sharding,
             devices->shardings);
  record_close(record);
}
