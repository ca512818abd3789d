// Protobuf files that are no ONNX model. They have no signature, so the fields that they have must tell.
#include "ir/element.h"
#include "wire/identify.h"
#include "wire/layout.h"

// Which fields a message has, as masks of their numbers.
typedef struct {
  uint32_t varints, lengths;
  bool is_sound;              // it frames to its end, and has no field of a higher number
  Field first[FIELD_NUMBERS]; // of the varint and length-delimited fields
} MessageOutline;

static MessageOutline outline_of(Source *source, uint32_t start, uint32_t end) {
  MessageOutline outline = {0};
  for (Field field = {.end = start}; field.end < end;) {
    if (field_frame(&source->window, field.end, end, 0, &field) || field_number(field) >= FIELD_NUMBERS)
      return outline;
    uint32_t number = field_number(field);
    if (!outline.first[number].tag)
      outline.first[number] = field;
    outline.varints |= field_wire_type(field) == WIRE_VARINT ? field_bit(number) : 0;
    outline.lengths |= field_wire_type(field) == WIRE_LENGTH ? field_bit(number) : 0;
  }
  outline.is_sound = true;
  return outline;
}

// Of the first message in a field; unsound if there is none.
static MessageOutline outline_within(Source *source, const MessageOutline *outer, uint32_t number) {
  Field field = outer->first[number];
  bool is_there = outer->is_sound && field_wire_type(field) == WIRE_LENGTH;
  return is_there ? outline_of(source, field.start, field.end) : (MessageOutline){0};
}

// Whether the message has the length-delimited fields `needed`, and no varints but `varints`.
static bool fits(const MessageOutline *outline, uint32_t needed, uint32_t varints) {
  return outline->is_sound && (outline->lengths & needed) == needed && !(outline->varints & ~varints);
}

static bool is_onnx_graph(Source *source, const MessageOutline *graph) {
  MessageOutline node = outline_within(source, graph, FIELD_GRAPH_NODE);
  if (fits(graph, field_bit(FIELD_GRAPH_NAME) | field_bit(FIELD_GRAPH_OUTPUT), 0))
    return true;
  // A TensorFlow node has this field too, for its device, whose name starts with a slash.
  Field op_type = node.first[FIELD_NODE_OP_TYPE];
  const unsigned char *initial =
      op_type.end > op_type.start ? window_at(&source->window, op_type.start, 1) : NULL;
  return fits(graph, 0, 0) && fits(&node, field_bit(FIELD_NODE_OUTPUT), 0) && initial && *initial != '/';
}

// GraphDef has its nodes in field 1, and NodeDef has a name and an operator in fields 1 and 2.
static bool is_tensorflow_graph(Source *source, const MessageOutline *graph) {
  MessageOutline node = outline_within(source, graph, 1);
  return fits(graph, field_bit(1), field_bit(3)) && fits(&node, field_bit(1) | field_bit(2), 0);
}

// SavedModel has its MetaGraphDefs in field 2, and each has a GraphDef in field 2.
static bool is_saved_model(Source *source, const MessageOutline *file) {
  MessageOutline meta_graph = outline_within(source, file, 2), graph = outline_within(source, &meta_graph, 2);
  return file->lengths == field_bit(2) && is_tensorflow_graph(source, &graph);
}

static bool is_onnx_tensor(Source *source, const MessageOutline *file) {
  Field type = file->first[FIELD_TENSOR_DATA_TYPE];
  uint32_t varints = field_bit(FIELD_TENSOR_DIMS) | field_bit(FIELD_TENSOR_DATA_TYPE) |
                     field_bit(FIELD_TENSOR_INT32_DATA) | field_bit(FIELD_TENSOR_INT64_DATA) |
                     field_bit(FIELD_TENSOR_UINT64_DATA) | field_bit(FIELD_TENSOR_DATA_LOCATION);
  if (!fits(file, 0, varints) || type.tag != tag_of(FIELD_TENSOR_DATA_TYPE, WIRE_VARINT))
    return false;
  // A model's graph has the number of int64_data.
  Element element = element_from_number((int64_t)field_varint(&source->window, type));
  return element == ELEMENT_INT64 || (element && !file->first[FIELD_TENSOR_INT64_DATA].tag);
}

bool identify_other_protobuf(Source *source, Findings *findings) {
  MessageOutline file = outline_of(source, 0, (uint32_t)source->size);
  if (is_onnx_tensor(source, &file))
    return identify_as(findings, "a lone tensor (TensorProto)",
                       "give the path of the model instead; onnx.load_tensor reads this file");
  if (is_onnx_graph(source, &file))
    return identify_as(findings, "a lone graph (GraphProto)",
                       "wrap it with onnx.helper.make_model(graph), and save that");
  if (is_tensorflow_graph(source, &file))
    return identify_as(findings, "a TensorFlow graph (GraphDef)",
                       "convert it with `python -m tf2onnx.convert --graphdef`");
  if (is_saved_model(source, &file))
    return identify_as(findings, "a TensorFlow SavedModel",
                       "convert its folder with `python -m tf2onnx.convert --saved-model`");
  return false;
}
