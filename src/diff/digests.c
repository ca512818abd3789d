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

Digest digest_of_list(Digester *digester, List list, bool is_small) {
  Digest digest = {mix(digester, list.kind, list.count), 0, is_small};
  if ((!is_small && !digester->outline->has_weights) || !has_chunk(digester))
    return digest;
  ListReader *reader = list_open(digester->outline->model, list, &digester->scratch);
  digest.content = digest.form;
  Slice string;
  while (list.kind == LIST_STRINGS && list_read_string(reader, &string))
    digest.content = mix_bytes(digester, digest.content, string.data, string.length);
  for (size_t size = list_item_size(list), count;
       list.kind != LIST_STRINGS && (count = list_read(reader, digester->chunk, CHUNK_BYTES / size));)
    digest.content = mix_bytes(digester, digest.content, digester->chunk, count * size);
  return digest;
}

static bool is_small(const Tensor *tensor) {
  int64_t count;
  Element element = tensor_element(tensor);
  bool is_index = element == ELEMENT_INT64 || element == ELEMENT_INT32 || element == ELEMENT_BOOL ||
                  element == ELEMENT_STRING;
  return tensor_count(tensor, &count) && count <= (is_index ? LIMIT_COMPARED_ITEMS : 1);
}

static Digest read_tensor(Digester *digester, const Tensor *tensor, bool is_small) {
  Digest digest = {
      mix_bytes(digester, (uint64_t)tensor->data_type, tensor->dims, tensor->rank * sizeof *tensor->dims), 0,
      is_small};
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

static Digest joined(const Digester *digester, Digest a, Digest b) {
  return (Digest){mix(digester, a.form, b.form),
                  a.content && b.content ? mix(digester, a.content, b.content) : 0, a.is_small && b.is_small};
}

Digest digest_of_sparse_tensor(Digester *digester, const SparseTensor *sparse) {
  Digest digest = {mix_bytes(digester, 0, sparse->dims, sparse->rank * sizeof *sparse->dims), 1, false};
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

static bool is_default(const Node *node, const Attribute *attribute) {
  const AttributeSchema *schema =
      node->schema ? schema_attribute(node->schema, name_slice(attribute->name)) : NULL;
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
  return (Digest){hash, hash, true};
}

Digest digest_of_attribute(Digester *digester, const Node *node, const Attribute *attribute) {
  AttributeType type = attribute->type;
  Digest digest = {mix(digester, type, attribute_graph_count(attribute)), 1, true};
  if (attribute->reference)
    digest.content = mix_bytes(digester, 0, attribute->reference->bytes, attribute->reference->length);
  else if (is_default(node, attribute))
    return (Digest){0};
  else if (type == ATTRIBUTE_INT)
    digest.content = mix(digester, 0, (uint64_t)attribute->integer);
  else if (type == ATTRIBUTE_FLOAT)
    digest.content = mix_bytes(digester, 0, &attribute->real, sizeof attribute->real);
  else if (type == ATTRIBUTE_STRING || type == ATTRIBUTE_INTS || type == ATTRIBUTE_FLOATS ||
           type == ATTRIBUTE_STRINGS)
    return digest_of_list(digester, attribute->list,
                          attribute->list.count <=
                              (type == ATTRIBUTE_STRING ? LONGEST_SMALL_STRING : LIMIT_COMPARED_ITEMS));
  else if (type == ATTRIBUTE_TENSOR && attribute->tensors.count)
    return digest_of_tensor(digester, attribute->tensors.at);
  else if (type == ATTRIBUTE_SPARSE_TENSOR && attribute->sparse_tensors.count)
    return digest_of_sparse_tensor(digester, attribute->sparse_tensors.at);
  for (size_t i = 0; !attribute->reference && type == ATTRIBUTE_TENSORS && i < attribute->tensors.count; i++)
    digest = joined(digester, digest, digest_of_tensor(digester, &attribute->tensors.at[i]));
  for (size_t i = 0;
       !attribute->reference && type == ATTRIBUTE_SPARSE_TENSORS && i < attribute->sparse_tensors.count; i++)
    digest = joined(digester, digest, digest_of_sparse_tensor(digester, &attribute->sparse_tensors.at[i]));
  for (size_t i = 0;
       !attribute->reference && (type == ATTRIBUTE_TYPE_PROTO || type == ATTRIBUTE_TYPE_PROTOS) &&
       i < attribute->types.count;
       i++)
    digest = joined(digester, digest, digest_of_type(digester, &attribute->types.at[i]));
  return digest;
}
