// Changes to a model's fields that need only protobuf-c's descriptors.
#include <stdlib.h>

#include "draft.h"

typedef const ProtobufCFieldDescriptor Field;
typedef VECTOR(ProtobufCMessage *) Messages;

static const Schemas builtin_schemas;

static size_t item_size(Field *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_MESSAGE:
    return sizeof(void *);
  case PROTOBUF_C_TYPE_BYTES:
    return sizeof(ProtobufCBinaryData);
  case PROTOBUF_C_TYPE_INT32:
  case PROTOBUF_C_TYPE_ENUM:
  case PROTOBUF_C_TYPE_FLOAT:
    return 4;
  default:
    return 8;
  }
}

static bool is_repeated(Field *field) {
  return field->label == PROTOBUF_C_LABEL_REPEATED;
}

static void *member(const ProtobufCMessage *message, size_t offset) {
  return (char *)message + offset;
}

static size_t count_of(const ProtobufCMessage *message, Field *field) {
  void *quantifier = member(message, field->quantifier_offset);
  if (is_repeated(field))
    return *(size_t *)quantifier;
  if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
    return *(uint32_t *)quantifier == field->id;
  if (field->type == PROTOBUF_C_TYPE_MESSAGE)
    return *(void **)member(message, field->offset) != NULL;
  return *(protobuf_c_boolean *)quantifier != 0;
}

static void *item_at(const ProtobufCMessage *message, Field *field, size_t index) {
  void *first = member(message, field->offset);
  return is_repeated(field) ? *(char **)first + index * item_size(field) : first;
}

static void mark(ProtobufCMessage *message, Field *field, bool is_present) {
  memset(member(message, field->offset), 0, item_size(field));
  if (field->quantifier_offset)
    *(uint32_t *)member(message, field->quantifier_offset) = is_present ? field->id : 0;
}

// A zeroed item: one more, or the only one.
static void *add_item(Draft *draft, ProtobufCMessage *message, Field *field) {
  if (is_repeated(field))
    draft_extend(draft, member(message, field->offset), member(message, field->quantifier_offset),
                 item_size(field));
  else
    mark(message, field, true);
  return item_at(message, field, is_repeated(field) ? count_of(message, field) - 1 : 0);
}

static void remove_item(ProtobufCMessage *message, Field *field, size_t index) {
  if (!is_repeated(field)) {
    mark(message, field, false);
    return;
  }
  size_t left = --*(size_t *)member(message, field->quantifier_offset);
  memmove(item_at(message, field, index), item_at(message, field, index + 1),
          (left - index) * item_size(field));
}

static void collect(Arena *arena, Messages *messages, ProtobufCMessage *message) {
  (void)VECTOR_PUSH(arena, *messages, message);
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    Field *field = &message->descriptor->fields[i];
    for (size_t k = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && k < count_of(message, field); k++)
      collect(arena, messages, *(ProtobufCMessage **)item_at(message, field, k));
  }
}

// One of that kind, or of any if it is NULL. NULL if there is none.
static void *pick_message(Draft *draft, const void *kind) {
  Messages messages = {0};
  collect(&draft->arena, &messages, &draft->model->base);
  size_t count = 0;
  for (size_t i = 0; i < messages.count; i++)
    if (!kind || messages.at[i]->descriptor == kind)
      messages.at[count++] = messages.at[i];
  void *picked = count ? messages.at[random_below(&draft->random, count)] : NULL;

  return picked;
}

// A deep copy, so that no message comes to hold itself.
static void *copy_message(Draft *draft, const ProtobufCMessage *message) {
  ProtobufCMessage *copy = draft_new(draft, message->descriptor);
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    Field *field = &message->descriptor->fields[i];
    size_t count = count_of(message, field);
    if (count && is_repeated(field)) {
      *(size_t *)member(copy, field->quantifier_offset) = count;
      *(void **)member(copy, field->offset) =
          arena_copy(&draft->arena, item_at(message, field, 0), count, item_size(field));
    } else if (count) {
      memcpy(add_item(draft, copy, field), item_at(message, field, 0), item_size(field));
    }
    for (size_t k = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && k < count; k++)
      *(void **)item_at(copy, field, k) = copy_message(draft, *(void **)item_at(message, field, k));
  }
  return copy;
}

// Mostly one that is present.
static Field *pick_field(Draft *draft, const ProtobufCMessage *message) {
  Field *field = NULL;
  for (int tries = one_in(&draft->random, 5) ? 1 : 20; tries && (!field || !count_of(message, field));
       tries--)
    field = &message->descriptor->fields[random_below(&draft->random, message->descriptor->n_fields)];
  return field;
}

static ProtobufCBinaryData changed_bytes(Draft *draft, ProtobufCBinaryData bytes) {
  static const char *const words[] = {"",       "ai.onnx", "location", "w.bin",     "offset",
                                      "length", "8",       "checksum", "/home/a/b", "\x1b[0m\"<&\n\xff"};
  Random *random = &draft->random;
  for (int tries = one_in(random, 2) ? 0 : 10; tries; tries--) {
    const ProtobufCMessage *other = pick_message(draft, NULL);
    Field *field = pick_field(draft, other);
    if (field->type == PROTOBUF_C_TYPE_BYTES && count_of(other, field))
      return *(ProtobufCBinaryData *)item_at(other, field, random_below(random, count_of(other, field)));
  }
  if (one_in(random, 3))
    return bytes_of(one_in(random, 2) ? PICK(random, words) : random_symbol(random));
  size_t capacity = bytes.len + (one_in(random, 8) ? 600 : 16);
  uint8_t *data = arena_array(&draft->arena, capacity, 1);
  memcpy(data, slice_of_bytes(bytes).data, bytes.len);
  size_t length = LLVMFuzzerMutate(data, bytes.len, capacity);
  for (size_t period = length; period && capacity > bytes.len + 16 && length < capacity; length++)
    data[length] = data[length - period];
  return (ProtobufCBinaryData){length, data};
}

static void change_item(Draft *draft, Field *field, void *item) {
  Random *random = &draft->random;
  if (field->type == PROTOBUF_C_TYPE_BYTES)
    *(ProtobufCBinaryData *)item = changed_bytes(draft, *(ProtobufCBinaryData *)item);
  else if (field->type == PROTOBUF_C_TYPE_FLOAT)
    *(float *)item = (float)random_real(random);
  else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
    *(double *)item = random_real(random);
  else if (one_in(random, 8))
    LLVMFuzzerMutate(item, item_size(field), item_size(field));
  else if (item_size(field) == 4)
    *(int32_t *)item =
        one_in(random, 4) ? (int32_t)random_integer(random) : (int32_t)random_below(random, 28);
  else
    *(int64_t *)item = one_in(random, 8) ? (int64_t)random_below(random, 28) : random_integer(random);
}

// Repeats an item of the field, now and then often enough to pass a limit.
static void repeat_item(Draft *draft, ProtobufCMessage *message, Field *field, size_t index) {
  static const size_t times[] = {1, 1, 1, 1, 1, 2, 3, 8, 62, 63, 130};
  bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE;
  size_t count = PICK(&draft->random, times);
  if (is_message && protobuf_c_message_get_packed_size(*(void **)item_at(message, field, index)) > 16)
    count = 1;
  while (count--) {
    void *item = add_item(draft, message, field);
    memcpy(item, item_at(message, field, index), item_size(field));
    if (is_message)
      *(void **)item = copy_message(draft, *(void **)item);
  }
}

// Messages are taken from `donor`.
static void mutate_field(Draft *draft, ProtobufCMessage *message, Draft *donor) {
  Random *random = &draft->random;
  Field *field = pick_field(draft, message);
  size_t count = count_of(message, field), index = random_below(random, count);
  if (count && one_in(random, 6)) {
    remove_item(message, field, index);
  } else if (count && is_repeated(field) && one_in(random, 5)) {
    repeat_item(draft, message, field, index);
  } else if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
    const ProtobufCMessage *other = pick_message(donor, field->descriptor);
    void *inner = other ? copy_message(draft, other) : draft_new(draft, field->descriptor);
    *(void **)(count && one_in(random, 2) ? item_at(message, field, index)
                                          : add_item(draft, message, field)) = inner;
    if (!other)
      mutate_field(draft, inner, donor);
  } else {
    change_item(draft, field, count ? item_at(message, field, index) : add_item(draft, message, field));
  }
}

static void mutate_dimension(Draft *draft, Onnx__TensorShapeProto__Dimension *dim) {
  dim->value_case = one_in(&draft->random, 3) ? ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM
                                              : ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
  if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
    dim->dim_param = bytes_of(random_symbol(&draft->random));
  else
    dim->dim_value = random_integer(&draft->random) & INT64_MAX;
}

// Changes the numbers that operators compute with, and keeps the model well-formed, so that they get to.
static void mutate_number(Draft *draft) {
  Random *random = &draft->random;
  Onnx__TensorShapeProto__Dimension *dim =
      pick_message(draft, &onnx__tensor_shape_proto__dimension__descriptor);
  Onnx__AttributeProto *attribute = pick_message(draft, &onnx__attribute_proto__descriptor);
  Onnx__TensorProto *tensor = pick_message(draft, &onnx__tensor_proto__descriptor);
  if (attribute && one_in(random, 3)) {
    attribute->i = random_integer(random);
    attribute->f = (float)random_real(random);
    if (attribute->n_ints)
      attribute->ints[random_below(random, attribute->n_ints)] = random_integer(random);
  } else if (tensor && one_in(random, 2)) {
    if (tensor->n_int64_data && !one_in(random, 4))
      tensor->int64_data[random_below(random, tensor->n_int64_data)] = random_integer(random);
    else if (tensor->n_float_data && !one_in(random, 4))
      tensor->float_data[random_below(random, tensor->n_float_data)] = (float)random_real(random);
    else
      grow_tensor(draft, tensor);
  } else if (dim) {
    mutate_dimension(draft, dim);
  }
}

static void mutate_once(Draft *draft) {
  Random *random = &draft->random;
  Onnx__GraphProto *graph = pick_message(draft, &onnx__graph_proto__descriptor);
  size_t choice = random_below(random, 100);
  if (!graph || choice < 35)
    mutate_field(draft, pick_message(draft, NULL), draft);
  else if (choice < 75 && graph->n_node)
    mutate_number(draft);
  else if (choice < 85 && graph->n_node)
    grow_operator(draft, graph, graph->node[random_below(random, graph->n_node)]);
  else if (choice < 96)
    grow_node(draft, graph, schemas_at(draft->schemas, random_below(random, schemas_count(draft->schemas))));
  else if (draft->model->graph)
    (choice < 98 ? grow_function : grow_control_flow)(draft);
}

size_t mutate_model(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  Draft draft;
  // Now and then a new start, so that every schema gets a small model of its own.
  draft_open(&draft, (Slice){(const char *)data, seed % 61 ? size : 0}, &builtin_schemas, seed);
  do
    mutate_once(&draft);
  while (one_in(&draft.random, 3));
  return draft_close(&draft, data, capacity);
}

size_t cross_models(Slice first, Slice second, uint8_t *out, size_t capacity, unsigned seed) {
  Draft draft, donor;
  draft_open(&draft, first, &builtin_schemas, seed);
  draft_open(&donor, second, &builtin_schemas, seed + 1);
  if (one_in(&draft.random, 2))
    mutate_field(&draft, pick_message(&draft, NULL), &donor);
  else
    mutate_number(&draft);
  size_t size = draft_close(&draft, out, capacity);
  (void)draft_close(&donor, NULL, 0);
  return size;
}
