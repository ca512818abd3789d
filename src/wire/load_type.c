// Declarations and their types.
#include "wire/loader.h"

static void load_dim(Loader *loader, const Part *part, void *item) {
  const Onnx__TensorShapeProto__Dimension *proto = record_decode(record_frame(&loader->decoder, part));
  DeclaredDim *dim = item;
  if (proto && proto->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE)
    *dim = (DeclaredDim){.size = proto->dim_value, .has_size = true};
  else if (proto && proto->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
    dim->symbol = load_name(loader, proto->dim_param);
}

static void load_shape(Loader *loader, const Part *part, DeclaredType *type) {
  Record *record = part ? record_frame(&loader->decoder, part) : NULL;
  if (!record)
    return;
  type->has_shape = true;
  LOAD_ARRAY(loader, record, FIELD_TENSOR_SHAPE_DIM, load_dim, type->dims);
  record_close(record);
}

static void load_tensor_type(Loader *loader, Record *record, DeclaredType *type) {
  const Onnx__TypeProto__Tensor *proto = record_decode(record);
  if (!proto)
    return;
  *type = (DeclaredType){KIND_TENSOR, .element = proto->elem_type, .has_element = proto->has_elem_type};
  load_shape(loader, record_take(record, FIELD_TYPE_TENSOR_SHAPE), type);
}

static void load_sparse_tensor_type(Loader *loader, Record *record, DeclaredType *type) {
  const Onnx__TypeProto__SparseTensor *proto = record_decode(record);
  if (!proto)
    return;
  *type =
      (DeclaredType){KIND_SPARSE_TENSOR, .element = proto->elem_type, .has_element = proto->has_elem_type};
  load_shape(loader, record_take(record, FIELD_TYPE_SPARSE_TENSOR_SHAPE), type);
}

// The TypeProto in a field, shared with any repeat; NULL if it is absent.
static const DeclaredType *load_type_field(Loader *loader, Record *record, uint32_t number) {
  const Part *part = record_take(record, number);
  Repeat *repeat = part ? repeats_find(&loader->repeats, &loader->decoder, part) : NULL;
  if (repeat && repeat->loaded)
    return repeat->loaded;
  const DeclaredType *type = load_optional(loader, record, number, load_declared_type, sizeof *type);
  repeats_remember(repeat, part, type);
  return type;
}

static void load_map_type(Loader *loader, Record *record, DeclaredType *type) {
  const Onnx__TypeProto__Map *proto = record_decode(record);
  if (!proto)
    return;
  *type = (DeclaredType){KIND_MAP, .element = proto->key_type, .has_element = proto->has_key_type};
  type->inner = load_type_field(loader, record, FIELD_TYPE_MAP_VALUE_TYPE);
}

// Every message of a TypeProto is a member of its oneof. The last one wins, and merges only with those of its
// own kind that no other member has cleared. Returns the first of them.
static const Part *take_oneof(Record *record, uint32_t *winner) {
  uint32_t last_start = 0, cleared_until = 0;
  for (uint32_t members = record->unread; members; members &= members - 1) {
    uint32_t number = (uint32_t)__builtin_ctz(members), start = record->fields[number].last->start;
    uint32_t earlier = start < last_start ? start : last_start;
    cleared_until = earlier > cleared_until ? earlier : cleared_until;
    if (start > last_start) {
      last_start = start;
      *winner = number;
    }
  }
  const Part *part = last_start ? record_take(record, *winner) : NULL;
  for (; part && part->start < cleared_until; part = part->next) {
    Part alone = *part;
    alone.merges = false;
    record_validate(record->decoder, &alone);
  }
  return part;
}

static void load_type_member(Loader *loader, const Part *part, uint32_t number, DeclaredType *type) {
  Record *record = record_frame(&loader->decoder, part);
  if (!record)
    return;
  switch (number) {
  case FIELD_TYPE_TENSOR_TYPE:
    load_tensor_type(loader, record, type);
    break;
  case FIELD_TYPE_SPARSE_TENSOR_TYPE:
    load_sparse_tensor_type(loader, record, type);
    break;
  case FIELD_TYPE_MAP_TYPE:
    load_map_type(loader, record, type);
    break;
  case FIELD_TYPE_SEQUENCE_TYPE:
    type->kind = KIND_SEQUENCE;
    type->inner = load_type_field(loader, record, FIELD_TYPE_SEQUENCE_ELEM_TYPE);
    break;
  case FIELD_TYPE_OPTIONAL_TYPE:
    type->kind = KIND_OPTIONAL;
    type->inner = load_type_field(loader, record, FIELD_TYPE_OPTIONAL_ELEM_TYPE);
    break;
  default:
    type->kind = KIND_OPAQUE;
  }
  record_close(record);
}

void load_declared_type(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  if (!record)
    return;
  uint32_t number = 0;
  const Part *member = take_oneof(record, &number);
  if (member)
    load_type_member(loader, member, number, item);
  record_close(record);
}

void load_declaration(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__ValueInfoProto *proto = record_decode(record);
  if (!proto)
    return;
  Declaration *declaration = item;
  declaration->name = load_name(loader, proto->name);
  declaration->type = load_type_field(loader, record, FIELD_VALUE_INFO_TYPE);
  declaration->notes = load_notes(loader, record, FIELD_VALUE_INFO_DOC_STRING, proto->doc_string,
                                  FIELD_VALUE_INFO_METADATA_PROPS);
  declaration->offset = part->offset;
  record_close(record);
}
