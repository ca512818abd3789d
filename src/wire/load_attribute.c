// Attributes.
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
  attribute->fields = present_values(record, proto);
  attribute->has_type = proto->has_type;
  if (proto->has_type && (unsigned)proto->type < ATTRIBUTE_TYPE_COUNT)
    attribute->type = (uint8_t)proto->type;
  else if (attribute->fields)
    attribute->type = (uint8_t)__builtin_ctz(attribute->fields);
  load_value(loader, record, proto, attribute);
  record_close(record);
}

bool attribute_can_be_copied(const Attribute *attribute) {
  if (attribute->type == ATTRIBUTE_TENSOR)
    return attribute->tensors.count && !attribute->tensors.at->external;
  return !(1U << attribute->type & (1U << ATTRIBUTE_TENSORS | 1U << ATTRIBUTE_GRAPH | 1U << ATTRIBUTE_GRAPHS |
                                    1U << ATTRIBUTE_SPARSE_TENSOR | 1U << ATTRIBUTE_SPARSE_TENSORS));
}

void copy_attribute(Loader *loader, const Attribute *original, uint32_t distance, Attribute *attribute) {
  *attribute = *original;
  Tensor *tensor = attribute->type == ATTRIBUTE_TENSOR ? arena_allocate(loader->arena, sizeof *tensor) : NULL;
  if (!tensor)
    return;
  *tensor = *original->tensors.at;
  tensor->offset += distance;
  attribute->tensors.at = tensor;
}

void load_attribute(Loader *loader, const Part *part, void *item) {
  Attribute *attribute = item;
  Repeat *repeat = repeats_find(&loader->repeats, &loader->decoder, part);
  if (repeat && repeat->loaded) {
    copy_attribute(loader, repeat->loaded, part->start - repeat->part.start, attribute);
    return;
  }
  decode_attribute(loader, part, attribute);
  if (attribute_can_be_copied(attribute))
    repeats_remember(repeat, part, attribute);
}
