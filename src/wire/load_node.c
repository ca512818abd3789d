// Nodes, with their attributes and device configurations.
#include "wire/loader.h"

static const uint8_t value_numbers[ATTRIBUTE_TYPE_COUNT] = {
    [ATTRIBUTE_FLOAT] = FIELD_ATTRIBUTE_F,
    [ATTRIBUTE_INT] = FIELD_ATTRIBUTE_I,
    [ATTRIBUTE_STRING] = FIELD_ATTRIBUTE_S,
    [ATTRIBUTE_TENSOR] = FIELD_ATTRIBUTE_T,
    [ATTRIBUTE_GRAPH] = FIELD_ATTRIBUTE_G,
    [ATTRIBUTE_FLOATS] = FIELD_ATTRIBUTE_FLOATS,
    [ATTRIBUTE_INTS] = FIELD_ATTRIBUTE_INTS,
    [ATTRIBUTE_STRINGS] = FIELD_ATTRIBUTE_STRINGS,
    [ATTRIBUTE_TENSORS] = FIELD_ATTRIBUTE_TENSORS,
    [ATTRIBUTE_GRAPHS] = FIELD_ATTRIBUTE_GRAPHS,
    [ATTRIBUTE_SPARSE_TENSOR] = FIELD_ATTRIBUTE_SPARSE_TENSOR,
    [ATTRIBUTE_SPARSE_TENSORS] = FIELD_ATTRIBUTE_SPARSE_TENSORS,
    [ATTRIBUTE_TYPE_PROTO] = FIELD_ATTRIBUTE_TP,
    [ATTRIBUTE_TYPE_PROTOS] = FIELD_ATTRIBUTE_TYPE_PROTOS,
};

static uint16_t present_values(const Record *record, const Onnx__AttributeProto *proto) {
  unsigned types = (proto->has_f ? 1U << ATTRIBUTE_FLOAT : 0) | (proto->has_i ? 1U << ATTRIBUTE_INT : 0);
  uint32_t fields = record->present & ~field_bit(FIELD_ATTRIBUTE_DOC_STRING);
  for (AttributeType type = ATTRIBUTE_STRING; fields && type < ATTRIBUTE_TYPE_COUNT; type++) {
    uint32_t number = value_numbers[type];
    if (fields & field_bit(number) && (type == ATTRIBUTE_STRING || record->fields[number].count))
      types |= 1U << type;
    fields &= ~field_bit(number);
  }
  return (uint16_t)types;
}

static void load_subgraphs(Loader *loader, Record *record, uint32_t number, Attribute *attribute) {
  attribute->graphs.at = ARENA_NEW(loader->arena, Graph *, record_count(record, number));
  if (!attribute->graphs.at)
    return;
  for (const Part *part = record_take(record, number); part; part = part_sibling(part)) {
    Graph *graph = load_graph(loader, part, GRAPH_SUBGRAPH, attribute->graphs.count);
    if (!graph)
      return;
    graph->attribute = attribute;
    attribute->graphs.at[attribute->graphs.count++] = graph;
  }
}

static void load_value(Loader *loader, Record *record, const Onnx__AttributeProto *proto,
                       Attribute *attribute) {
  uint32_t number = value_numbers[attribute->type];
  switch (attribute->type) {
  case ATTRIBUTE_FLOAT:
    attribute->real = proto->f;
    break;
  case ATTRIBUTE_INT:
    attribute->integer = proto->i;
    break;
  case ATTRIBUTE_STRING:
    attribute->list = load_list(loader, record, number, proto->s.data, LONGEST_DECODED_BULK);
    break;
  case ATTRIBUTE_FLOATS:
    attribute->list = load_list(loader, record, number, proto->floats, LONGEST_DECODED_BULK);
    break;
  case ATTRIBUTE_INTS:
    attribute->list = load_list(loader, record, number, proto->ints, LONGEST_DECODED_BULK);
    break;
  case ATTRIBUTE_STRINGS:
    attribute->list = load_list(loader, record, number, proto->strings, LONGEST_DECODED_BULK);
    break;
  case ATTRIBUTE_TENSOR:
  case ATTRIBUTE_TENSORS:
    LOAD_ARRAY(loader, record, number, load_tensor, attribute->tensors);
    break;
  case ATTRIBUTE_SPARSE_TENSOR:
  case ATTRIBUTE_SPARSE_TENSORS:
    LOAD_ARRAY(loader, record, number, load_sparse_tensor, attribute->sparse_tensors);
    break;
  case ATTRIBUTE_TYPE_PROTO:
  case ATTRIBUTE_TYPE_PROTOS:
    LOAD_ARRAY(loader, record, number, load_declared_type, attribute->types);
    break;
  case ATTRIBUTE_GRAPH:
  case ATTRIBUTE_GRAPHS:
    load_subgraphs(loader, record, number, attribute);
    break;
  default:
    break;
  }
}

static void decode_attribute(Loader *loader, const Part *part, Attribute *attribute) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__AttributeProto *proto = record_decode(record);
  if (!proto)
    return;
  attribute->name = load_name(loader, proto->name);
  attribute->reference = proto->ref_attr_name.len ? load_name(loader, proto->ref_attr_name) : NULL;
  attribute->offset = part->offset;
  attribute->fields = present_values(record, proto);
  attribute->has_type = proto->has_type;
  if (proto->has_type && (unsigned)proto->type < ATTRIBUTE_TYPE_COUNT)
    attribute->type = (uint8_t)proto->type;
  else if (attribute->fields)
    attribute->type = (uint8_t)__builtin_ctz(attribute->fields);
  load_value(loader, record, proto, attribute);
  record_close(record);
}

// Whether a copy will do for its twin. Graphs and external data are filled in later, each for itself.
static bool can_be_copied(const Attribute *attribute) {
  if (attribute->type == ATTRIBUTE_TENSOR)
    return attribute->tensors.count && !attribute->tensors.at->external;
  return !(1U << attribute->type & (1U << ATTRIBUTE_TENSORS | 1U << ATTRIBUTE_GRAPH | 1U << ATTRIBUTE_GRAPHS |
                                    1U << ATTRIBUTE_SPARSE_TENSOR | 1U << ATTRIBUTE_SPARSE_TENSORS));
}

static void copy_attribute(Loader *loader, const Repeat *twin, const Part *part, Attribute *attribute) {
  *attribute = *(const Attribute *)twin->loaded;
  attribute->offset = part->offset;
  Tensor *tensor = attribute->type == ATTRIBUTE_TENSOR ? arena_allocate(loader->arena, sizeof *tensor) : NULL;
  if (!tensor)
    return;
  *tensor = *attribute->tensors.at;
  tensor->offset += part->start - twin->part.start;
  attribute->tensors.at = tensor;
}

void load_attribute(Loader *loader, const Part *part, void *item) {
  Repeat *repeat = repeats_find(&loader->repeats, &loader->decoder, part);
  if (repeat && repeat->loaded) {
    copy_attribute(loader, repeat, part, item);
    return;
  }
  decode_attribute(loader, part, item);
  if (can_be_copied(item))
    repeats_remember(repeat, part, item);
}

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

static void load_node_devices(Loader *loader, const Part *part, void *item) {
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

static const NodeExtras *load_extras(Loader *loader, Record *record, const Onnx__NodeProto *proto) {
  if (!proto->overload.len && !(record->present & ~field_bit(FIELD_NODE_ATTRIBUTE)))
    return NULL;
  NodeExtras *extras = ARENA_NEW(loader->arena, NodeExtras, 1);
  if (!extras)
    return NULL;
  extras->overload = load_name(loader, proto->overload);
  extras->notes =
      load_notes(loader, record, FIELD_NODE_DOC_STRING, proto->doc_string, FIELD_NODE_METADATA_PROPS);
  LOAD_ARRAY(loader, record, FIELD_NODE_DEVICE_CONFIGURATIONS, load_node_devices, extras->devices);
  return extras;
}

// Exporters write the operands first. Their slots in the table of names can arrive while protobuf-c works.
static void prefetch_operands(const Loader *loader, const Record *record) {
  const unsigned char *bytes = record->own_fields.at;
  size_t size = record->own_fields.count;
  for (size_t at = 0; at + 2 <= size && bytes[at + 1] < 0x80 && at + 2 + bytes[at + 1] <= size;
       at += 2U + bytes[at + 1]) {
    bool is_input = bytes[at] == tag_of(FIELD_NODE_INPUT, WIRE_LENGTH);
    if (!is_input && bytes[at] != tag_of(FIELD_NODE_OUTPUT, WIRE_LENGTH))
      return;
    names_prefetch(&loader->model->names, (Slice){(const char *)bytes + at + 2, bytes[at + 1]});
  }
}

// Most nodes read what the one before wrote, and comparing costs less than hashing.
static const Name *load_input(Loader *loader, ProtobufCBinaryData data) {
  bool is_last_output =
      slice_equals((Slice){(const char *)data.data, data.len}, name_slice(loader->last_output));
  return is_last_output ? loader->last_output : load_name(loader, data);
}

static void load_operands(Loader *loader, const Onnx__NodeProto *proto, Node *node) {
  node->operands =
      arena_allocate_items(&loader->operand_arena, proto->n_input + proto->n_output, sizeof(Operand));
  if (!node->operands)
    return;
  node->input_count = (uint32_t)proto->n_input;
  node->output_count = (uint32_t)proto->n_output;
  for (size_t i = 0; i < proto->n_input; i++)
    node_inputs(node)[i] = (Operand){.name = load_input(loader, proto->input[i])};
  for (size_t i = 0; i < proto->n_output; i++)
    node_outputs(node)[i] = (Operand){.name = load_name(loader, proto->output[i])};
  loader->last_output = proto->n_output ? node_outputs(node)->name : loader->empty_name;
}

static void load_node_name(Loader *loader, ProtobufCBinaryData name, Node *node) {
  const Name *output = loader->last_output;
  bool is_in_output = name.len && name.len <= output->length && output->length - name.len <= UINT8_MAX &&
                      output->text == output->bytes && memcmp(name.data, output->bytes, name.len) == 0;
  node->name_holder = is_in_output ? output : load_name(loader, name);
  node->name_cut = is_in_output ? (uint8_t)(output->length - name.len) : 0;
}

static void decode_node(Loader *loader, const Part *part, Node *node) {
  Record *record = record_frame(&loader->decoder, part);
  if (record && names_are_many(&loader->model->names))
    prefetch_operands(loader, record);
  const Onnx__NodeProto *proto = record_decode(record);
  if (!proto)
    return;
  node->op_type = load_name(loader, proto->op_type);
  node->domain = load_name(loader, proto->domain);
  node->offset = part->offset;
  size_t count;
  node->attributes =
      load_items(loader, record, FIELD_NODE_ATTRIBUTE, load_attribute, sizeof(Attribute), &count);
  node->attribute_count = (uint32_t)count;
  node->extras = load_extras(loader, record, proto);
  load_operands(loader, proto, node);
  load_node_name(loader, proto->name, node);
  record_close(record);
}

static void copy_node(Loader *loader, const Node *twin, const Part *part, Node *node) {
  Operand *operands = arena_copy(&loader->operand_arena, twin->operands,
                                 (size_t)twin->input_count + twin->output_count, sizeof *operands);
  if (!operands)
    return;
  Graph *graph = node->graph;
  *node = *twin;
  node->operands = operands;
  node->graph = graph;
  node->offset = part->offset;
}

// Each function has its own names, so the bodies of like modules repeat whole nodes.
void load_node(Loader *loader, const Part *part, void *item) {
  Node *node = item;
  Repeat *repeat = loader->function ? repeats_find(&loader->repeats, &loader->decoder, part) : NULL;
  if (repeat && repeat->loaded) {
    copy_node(loader, repeat->loaded, part, node);
    return;
  }
  decode_node(loader, part, node);
  if (!node->attribute_count && !node->extras)
    repeats_remember(repeat, part, node);
}
