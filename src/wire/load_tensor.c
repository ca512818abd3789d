// Dense and sparse tensors.
#include "wire/loader.h"

// Inference reads shapes, axes and scales, but no weights, however small.
enum { LONGEST_KEPT_WEIGHTS = 32 };

static const uint8_t payload_numbers[PAYLOAD_COUNT] = {
    [PAYLOAD_RAW] = FIELD_TENSOR_RAW_DATA,       [PAYLOAD_FLOAT] = FIELD_TENSOR_FLOAT_DATA,
    [PAYLOAD_INT32] = FIELD_TENSOR_INT32_DATA,   [PAYLOAD_STRING] = FIELD_TENSOR_STRING_DATA,
    [PAYLOAD_INT64] = FIELD_TENSOR_INT64_DATA,   [PAYLOAD_DOUBLE] = FIELD_TENSOR_DOUBLE_DATA,
    [PAYLOAD_UINT64] = FIELD_TENSOR_UINT64_DATA,
};

static const void *decoded_payload(const Onnx__TensorProto *proto, PayloadField field) {
  switch (field) {
  case PAYLOAD_FLOAT:
    return proto->float_data;
  case PAYLOAD_INT32:
    return proto->int32_data;
  case PAYLOAD_STRING:
    return proto->string_data;
  case PAYLOAD_INT64:
    return proto->int64_data;
  case PAYLOAD_DOUBLE:
    return proto->double_data;
  case PAYLOAD_UINT64:
    return proto->uint64_data;
  default:
    return proto->raw_data.data;
  }
}

static void load_payload(Loader *loader, const Record *record, const Onnx__TensorProto *proto,
                         Tensor *tensor) {
  unsigned fields = 0;
  for (PayloadField field = PAYLOAD_RAW; field < PAYLOAD_COUNT; field++)
    if (record_count(record, payload_numbers[field]))
      fields |= 1U << field;
  if (!fields)
    return;
  PayloadField first = (PayloadField)__builtin_ctz(fields);
  bool may_be_shape =
      proto->n_dims <= 1 && (proto->data_type == ELEMENT_INT64 || proto->data_type == ELEMENT_INT32);
  tensor->payload_fields = (uint8_t)fields;
  tensor->payload_field = (uint8_t)first;
  tensor->payload = load_list(loader, record, payload_numbers[first], decoded_payload(proto, first),
                              may_be_shape ? LONGEST_DECODED_BULK : LONGEST_KEPT_WEIGHTS);
}

static const int64_t *copy_dims(Loader *loader, const int64_t *dims, size_t rank) {
  return arena_copy(loader->arena, dims, rank, sizeof *dims);
}

void load_tensor(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__TensorProto *proto = record_decode(record);
  if (!proto)
    return;
  Tensor *tensor = item;
  *tensor = (Tensor){
      .name = load_name(loader, proto->name),
      .dims = copy_dims(loader, proto->dims, proto->n_dims),
      .notes =
          load_notes(loader, record, FIELD_TENSOR_DOC_STRING, proto->doc_string, FIELD_TENSOR_METADATA_PROPS),
      .rank = (uint32_t)proto->n_dims,
      .offset = part->offset,
      .data_type = proto->data_type,
      .has_data_type = proto->has_data_type,
      .has_raw_data = record_has(record, FIELD_TENSOR_RAW_DATA),
      .has_segment = record_has(record, FIELD_TENSOR_SEGMENT),
      .is_external = proto->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL,
  };
  load_payload(loader, record, proto, tensor);
  if (tensor->is_external || record_has(record, FIELD_TENSOR_EXTERNAL_DATA))
    tensor->external = ARENA_NEW(loader->arena, ExternalData, 1);
  if (tensor->external)
    LOAD_ARRAY(loader, record, FIELD_TENSOR_EXTERNAL_DATA, load_name_pair, tensor->external->entries);
  record_close(record);
}

void load_sparse_tensor(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__SparseTensorProto *proto = record_decode(record);
  if (!proto)
    return;
  SparseTensor *sparse = item;
  sparse->values = load_optional(loader, record, FIELD_SPARSE_TENSOR_VALUES, load_tensor, sizeof(Tensor));
  sparse->indices = load_optional(loader, record, FIELD_SPARSE_TENSOR_INDICES, load_tensor, sizeof(Tensor));
  sparse->dims = copy_dims(loader, proto->dims, proto->n_dims);
  sparse->rank = (uint32_t)proto->n_dims;
  sparse->offset = part->offset;
  record_close(record);
}
