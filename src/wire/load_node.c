// Nodes. Exporters write a node's inputs first, then its outputs and name. The inputs mostly repeat earlier
// names, and the rest, its operator and attributes, an earlier node's. Then only what is between is decoded.
#include "wire/loader.h"

enum { MOST_KNOWN_INPUTS = 8 };

typedef struct {
  const Name *known_inputs[MOST_KNOWN_INPUTS]; // the first ones
  uint32_t known_count;
  uint32_t start, end; // of the operands and the name that follow those
  // Of the first output and the name, or 0. Their slots in the table of names arrive while protobuf-c works.
  uint32_t output_hash, name_hash;
} NodeHead;

static bool belongs_in_head(uint32_t tag) {
  return tag == tag_of(FIELD_NODE_INPUT, WIRE_LENGTH) || tag == tag_of(FIELD_NODE_OUTPUT, WIRE_LENGTH) ||
         tag == tag_of(FIELD_NODE_NAME, WIRE_LENGTH);
}

// Most nodes read what the one before wrote, and comparing costs less than hashing.
static const Name *known_name(const Loader *loader, Slice bytes) {
  return slice_equals(bytes, name_slice(loader->last_output)) ? loader->last_output
                                                              : names_find(&loader->model->names, bytes);
}

// A node whose start cannot be seen has an empty head.
static void find_head(Loader *loader, const Part *part, NodeHead *head) {
  Source *source = loader->decoder.source;
  size_t size = part->end - part->start < LONGEST_PREFETCH ? part->end - part->start : LONGEST_PREFETCH;
  size_t at = 0, known_size = 0, outputs = 0;
  const unsigned char *bytes = source->decodes_repeats ? NULL : window_at(&source->window, part->start, size);
  head->known_count = head->output_hash = head->name_hash = 0;
  while (bytes && at + 2 <= size && belongs_in_head(bytes[at])) {
    uint32_t number = bytes[at] >> 3;
    Slice string = {(const char *)bytes + at + 2, bytes[at + 1]};
    if (string.length >= 0x80 || at + 2 + string.length > size)
      break;
    bool follows_known = at == known_size && head->known_count < MOST_KNOWN_INPUTS;
    at += 2 + string.length;
    const Name *known = number == FIELD_NODE_INPUT && follows_known ? known_name(loader, string) : NULL;
    if (known) {
      head->known_inputs[head->known_count++] = known;
      known_size = at;
    } else if (number == FIELD_NODE_OUTPUT && !outputs++) {
      head->output_hash = names_prepare(&loader->model->names, string);
    } else if (number == FIELD_NODE_NAME) {
      head->name_hash = names_prepare(&loader->model->names, string);
    }
  }
  head->start = part->start + (uint32_t)known_size;
  head->end = part->start + (uint32_t)at;
}

// Whether a head's fields are missing from the rest, so that it means the same after any head.
static bool stands_alone(Decoder *decoder, const Part *rest) {
  Field field;
  for (uint32_t at = rest->start; at < rest->end; at = field.end)
    if (field_frame(&decoder->source->window, at, rest->end, rest->depth, &field) ||
        belongs_in_head(field.tag))
      return false;
  return true;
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

// `hash` is that of the bytes, or 0.
static inline const Name *load_prepared(Loader *loader, ProtobufCBinaryData data, uint32_t hash) {
  if (!hash || !data.len)
    return load_name(loader, data);
  const Name *name =
      names_intern_prepared(&loader->model->names, (Slice){(const char *)data.data, data.len}, hash);
  return name ? name : loader->empty_name;
}

static void load_operands(Loader *loader, const Onnx__NodeProto *proto, const NodeHead *head, Node *node) {
  size_t input_count = head->known_count + proto->n_input;
  Operand *operand =
      arena_allocate_items(&loader->operand_arena, input_count + proto->n_output, sizeof *operand);
  if (!operand)
    return;
  node->operands = operand;
  node->input_count = (uint32_t)input_count;
  node->output_count = (uint32_t)proto->n_output;
  for (size_t i = 0; i < head->known_count; i++)
    *operand++ = (Operand){.name = head->known_inputs[i]};
  for (size_t i = 0; i < proto->n_input; i++)
    *operand++ = (Operand){.name = load_name(loader, proto->input[i])};
  for (size_t i = 0; i < proto->n_output; i++)
    *operand++ = (Operand){.name = load_prepared(loader, proto->output[i], i ? 0 : head->output_hash)};
  loader->last_output = proto->n_output ? node_outputs(node)->name : loader->empty_name;
}

static const Onnx__NodeProto *decode_whole(Loader *loader, const Part *part, Node *node) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__NodeProto *proto = record_decode(record);
  if (!proto)
    return NULL;
  node->op_type = load_name(loader, proto->op_type);
  node->domain = load_name(loader, proto->domain);
  size_t count;
  node->attributes =
      load_items(loader, record, FIELD_NODE_ATTRIBUTE, load_attribute, sizeof(Attribute), &count);
  node->attribute_count = (uint32_t)count;
  node->extras = load_extras(loader, record, proto);
  record_close(record);
  return proto;
}

static bool rest_can_be_copied(const Node *node) {
  for (size_t i = 0; i < node->attribute_count; i++)
    if (!attribute_can_be_copied(&node->attributes[i]))
      return false;
  return !node->extras;
}

static void copy_rest(Loader *loader, const Node *original, uint32_t distance, Node *node) {
  node->op_type = original->op_type;
  node->domain = original->domain;
  if (!original->attribute_count)
    return;
  node->attributes = arena_allocate_items(loader->arena, original->attribute_count, sizeof(Attribute));
  node->attribute_count = node->attributes ? original->attribute_count : 0;
  for (size_t i = 0; i < node->attribute_count; i++)
    copy_attribute(loader, &original->attributes[i], distance, &node->attributes[i]);
}

static void decode_node(Loader *loader, const Part *part, Node *node) {
  NodeHead head;
  find_head(loader, part, &head);
  Part unknown = *part, rest = *part;
  unknown.start = head.start;
  rest.start = head.end;
  Repeat *repeat = head.end > part->start ? repeats_find(&loader->repeats, &loader->decoder, &rest) : NULL;
  const Onnx__NodeProto *proto;
  if (repeat && repeat->loaded) {
    copy_rest(loader, repeat->loaded, rest.start - repeat->part.start, node);
    unknown.end = head.end;
    proto = record_decode_strings(&loader->decoder, &unknown);
  } else {
    proto = decode_whole(loader, &unknown, node);
    if (proto && repeat && rest_can_be_copied(node) && stands_alone(&loader->decoder, &rest))
      repeats_remember(repeat, &rest, node);
  }
  if (!proto)
    return;
  node->offset = part->offset;
  load_operands(loader, proto, &head, node);
  // A later name, outside the head, would win.
  node->name = load_prepared(loader, proto->name, repeat && repeat->loaded ? head.name_hash : 0);
}

static void copy_node(Loader *loader, const Repeat *repeat, const Part *part, Node *node) {
  const Node *original = repeat->loaded;
  size_t count = (size_t)original->input_count + original->output_count;
  Operand *operands = arena_allocate_items(&loader->operand_arena, count, sizeof *operands);
  if (!operands)
    return;
  for (size_t i = 0; i < count; i++)
    operands[i] = (Operand){.name = original->operands[i].name};
  node->operands = operands;
  node->input_count = original->input_count;
  node->output_count = original->output_count;
  node->name = original->name;
  node->offset = part->offset;
  copy_rest(loader, original, part->start - repeat->part.start, node);
}

// Each function has its own names, so the bodies of like modules repeat whole nodes.
void load_node(Loader *loader, const Part *part, void *item) {
  Node *node = item;
  Repeat *repeat = loader->function ? repeats_find(&loader->whole_nodes, &loader->decoder, part) : NULL;
  if (repeat && repeat->loaded) {
    copy_node(loader, repeat, part, node);
    return;
  }
  decode_node(loader, part, node);
  if (repeat && rest_can_be_copied(node))
    repeats_remember(repeat, part, node);
}
