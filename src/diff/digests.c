// Hashing tensors and attributes by what they hold, however it is stored.
#include "base/limits.h"
#include "diff/outline.h"
#include "schema/schema.h"
#include "wire/list_reader.h"
#include "wire/tensor_reader.h"

enum { CHUNK_BYTES = 128 << 10, LONGEST_SMALL_STRING = 4096 };

static uint64_t mix(const Digester *digester, uint64_t hash, uint64_t more) {
  return hash_pair(digester->outline->key, hash, more);
}

static uint64_t mix_bytes(const Digester *digester, uint64_t hash, const void *bytes, size_t size) {
  return mix(digester, hash, hash_bytes(digester->outline->key, bytes, size));
}

static bool has_chunk(Digester *digester) {
  if (!digester->chunk)
    digester->chunk = arena_allocate(digester->outline->model->arena, CHUNK_BYTES);
  arena_reset(&digester->scratch);
  return digester->chunk;
}

static uint64_t mix_items(Digester *digester, uint64_t hash, List list) {
  if (!has_chunk(digester))
    return 0;
  ListReader *reader = list_open(digester->outline->model, list, &digester->scratch);
  Slice string;
  while (list.kind == LIST_STRINGS && list_read_string(reader, &string))
    hash = mix_bytes(digester, hash, string.data, string.length);
  for (size_t size = list_item_size(list), count;
       list.kind != LIST_STRINGS && (count = list_read(reader, digester->chunk, CHUNK_BYTES / size));)
    hash = mix_bytes(digester, hash, digester->chunk, count * size);
  return hash;
}

Digest digest_of_list(Digester *digester, List list, bool is_small) {
  uint64_t form = mix(digester, list.kind, list.count);
  return (Digest){form, is_small || digester->outline->has_weights ? mix_items(digester, form, list) : 0,
                  .is_small = is_small};
}

static bool is_small(const Tensor *tensor) {
  int64_t count;
  Element element = tensor_element(tensor);
  bool is_index = element == ELEMENT_INT64 || element == ELEMENT_INT32 || element == ELEMENT_BOOL ||
                  element == ELEMENT_STRING;
  return tensor_count(tensor, &count) && count <= (is_index ? LIMIT_COMPARED_ITEMS : 1);
}

static uint64_t form_of(const Digester *digester, int32_t data_type, const int64_t *dims, size_t rank) {
  return mix_bytes(digester, (uint64_t)data_type, dims, rank * sizeof *dims);
}

static Digest read_tensor(Digester *digester, const Tensor *tensor, bool is_small) {
  Digest digest = {form_of(digester, tensor->data_type, tensor->dims, tensor->rank), .is_small = is_small};
  if (tensor->payload_field == PAYLOAD_STRING) {
    digest.content = digest_of_list(digester, tensor->payload, is_small).content;
    return digest;
  }
  if ((!digester->outline->has_weights && (!is_small || tensor->is_external)) || !has_chunk(digester))
    return digest;
  TensorReader *reader = tensor_open(digester->outline->model, tensor, &digester->scratch);
  digester->outline->unread_weights += !reader && digester->outline->has_weights;
  digest.content = reader ? digest.form : 0;
  for (size_t size; reader && (size = tensor_read_raw(reader, digester->chunk, CHUNK_BYTES));)
    digest.content = mix_bytes(digester, digest.content, digester->chunk, size);
  tensor_close(reader);
  return digest;
}

Digest digest_of_tensor(Digester *digester, const Tensor *tensor) {
  return read_tensor(digester, tensor, is_small(tensor));
}

Digest digest_of_setting(Digester *digester, const Tensor *tensor) {
  int64_t count;
  return read_tensor(digester, tensor, tensor_count(tensor, &count) && count <= LIMIT_COMPARED_ITEMS);
}

Digest digest_of_constant(Digester *digester, const Node *node) {
  const Attribute *value = node->attributes;
  bool is_list = value->type == ATTRIBUTE_INTS || value->type == ATTRIBUTE_FLOATS,
       is_real = value->type == ATTRIBUTE_FLOAT || value->type == ATTRIBUTE_FLOATS;
  if (!is_list && !is_real && value->type != ATTRIBUTE_INT)
    return digest_of_attribute(digester, node, value);
  int64_t count = is_list ? (int64_t)value->list.count : 1;
  size_t size = is_real ? sizeof(float) : sizeof(int64_t);
  Digest digest = {form_of(digester, is_real ? ELEMENT_FLOAT : ELEMENT_INT64, &count, is_list),
                   .is_small = count <= (is_real ? 1 : LIMIT_COMPARED_ITEMS)};
  if (!is_list)
    digest.content =
        mix_bytes(digester, digest.form, is_real ? (const void *)&value->real : &value->integer, size);
  else if (digest.is_small || digester->outline->has_weights)
    digest.content = mix_items(digester, digest.form, value->list);
  return digest;
}

static Digest joined(const Digester *digester, Digest a, Digest b) {
  return (Digest){mix(digester, a.form, b.form),
                  a.content && b.content ? mix(digester, a.content, b.content) : 0,
                  .is_small = a.is_small && b.is_small};
}

Digest digest_of_sparse_tensor(Digester *digester, const SparseTensor *sparse) {
  Digest digest = {mix_bytes(digester, 0, sparse->dims, sparse->rank * sizeof *sparse->dims), .content = 1};
  if (sparse->values && sparse->indices)
    digest = joined(digester, joined(digester, digest, read_tensor(digester, sparse->values, false)),
                    read_tensor(digester, sparse->indices, false));
  return digest;
}

const Tensor *constant_tensor(const Value *value) {
  const Node *node = value_producer(value);
  if (!node)
    return value->kind == VALUE_SPARSE_INITIALIZER ? NULL : value->initializer;
  return node->attribute_count && node->attributes->type == ATTRIBUTE_TENSOR &&
                 node->attributes->tensors.count
             ? node->attributes->tensors.at
             : NULL;
}

// The specification gives the defaults of a window in words, since they have one item for each axis.
static bool is_default_window(Digester *digester, const Attribute *attribute) {
  Slice name = name_slice(attribute->name);
  int64_t preset = slice_is(name, "strides") || slice_is(name, "dilations"), items[LIMIT_COMPARED_ITEMS];
  if ((!preset && !slice_is(name, "pads") && !slice_is(name, "output_padding")) ||
      attribute->list.count > COUNT_OF(items))
    return false;
  size_t count = list_read(list_open(digester->outline->model, attribute->list, &digester->scratch), items,
                           COUNT_OF(items));
  while (count && items[count - 1] == preset)
    count--;
  return !count;
}

static bool is_default(Digester *digester, const Node *node, const Attribute *attribute) {
  const AttributeSchema *schema =
      node && node->schema ? schema_attribute(node->schema, name_slice(attribute->name)) : NULL;
  if (schema && attribute->type == ATTRIBUTE_INTS)
    return is_default_window(digester, attribute);
  if (!schema || !schema->has_default || schema->type != attribute->type)
    return false;
  Constants preset = schema->default_value;
  return attribute->type == ATTRIBUTE_INT ? attribute->integer == preset.integers[0]
         : attribute->type == ATTRIBUTE_FLOAT
             ? attribute->real == preset.reals[0]
             : attribute->type == ATTRIBUTE_STRING && !attribute->list.is_stored &&
                   slice_is((Slice){attribute->list.items, attribute->list.count}, preset.strings[0]);
}

static Digest digest_of_type(const Digester *digester, const DeclaredType *type) {
  uint64_t hash = 1;
  for (; type; type = type->inner) {
    hash = mix(digester, mix(digester, hash, type->kind), (uint64_t)type->element);
    for (size_t axis = 0; axis < type->dims.count; axis++)
      hash = mix(digester, hash, (uint64_t)type->dims.at[axis].size);
  }
  return (Digest){hash, hash, .is_small = true};
}

static Digest read_attribute(Digester *digester, const Attribute *attribute) {
  AttributeType type = attribute->type;
  Digest digest = {mix(digester, type, attribute_graph_count(attribute)), 1, .is_small = true};
  if (attribute->reference) {
    digest.content = mix_bytes(digester, 0, attribute->reference->bytes, attribute->reference->length);
    return digest;
  }
  switch (type) {
  case ATTRIBUTE_INT:
    digest.content = mix(digester, 0, (uint64_t)attribute->integer);
    return digest;
  case ATTRIBUTE_FLOAT:
    digest.content = mix_bytes(digester, 0, &attribute->real, sizeof attribute->real);
    return digest;
  case ATTRIBUTE_STRING:
    return digest_of_list(digester, attribute->list, attribute->list.count <= LONGEST_SMALL_STRING);
  case ATTRIBUTE_INTS:
  case ATTRIBUTE_FLOATS:
  case ATTRIBUTE_STRINGS:
    return digest_of_list(digester, attribute->list, attribute->list.count <= LIMIT_COMPARED_ITEMS);
  case ATTRIBUTE_TENSOR:
    return attribute->tensors.count ? digest_of_tensor(digester, attribute->tensors.at) : digest;
  case ATTRIBUTE_SPARSE_TENSOR:
    return attribute->sparse_tensors.count ? digest_of_sparse_tensor(digester, attribute->sparse_tensors.at)
                                           : digest;
  case ATTRIBUTE_TENSORS:
    for (size_t i = 0; i < attribute->tensors.count; i++)
      digest = joined(digester, digest, digest_of_tensor(digester, &attribute->tensors.at[i]));
    return digest;
  case ATTRIBUTE_SPARSE_TENSORS:
    for (size_t i = 0; i < attribute->sparse_tensors.count; i++)
      digest = joined(digester, digest, digest_of_sparse_tensor(digester, &attribute->sparse_tensors.at[i]));
    return digest;
  case ATTRIBUTE_TYPE_PROTO:
  case ATTRIBUTE_TYPE_PROTOS:
    for (size_t i = 0; i < attribute->types.count; i++)
      digest = joined(digester, digest, digest_of_type(digester, &attribute->types.at[i]));
    return digest;
  default:
    return digest;
  }
}

Digest digest_of_attribute(Digester *digester, const Node *node, const Attribute *attribute) {
  Digest digest = read_attribute(digester, attribute);
  digest.is_default = !attribute->reference && is_default(digester, node, attribute);
  return digest;
}
