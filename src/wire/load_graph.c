// Graphs and functions. Nodes and initializers are most of a file, so they are counted first and then loaded
// as they go by.
#include "wire/loader.h"

// A model with this many nodes and initializers will fill a good part of a huge page.
enum { MANY_RECORDS = 1024 };

static Graph *new_graph(Loader *loader, const Part *part, GraphRole role, size_t position) {
  Model *model = loader->model;
  Graph *graph = ARENA_NEW(loader->arena, Graph, 1);
  if (!graph)
    return NULL;
  *graph = (Graph){.role = role,
                   .function = loader->function,
                   .position = (uint32_t)position,
                   .index = (uint32_t)model->graphs.count,
                   .offset = part->offset};
  return VECTOR_PUSH(loader->arena, model->graphs, graph) ? graph : NULL;
}

static void adopt_subgraphs(const Attribute *attributes, size_t count, const Node *parent, GraphRole role) {
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < attribute_graph_count(&attributes[i]); j++) {
      attributes[i].graphs.at[j]->parent = parent;
      attributes[i].graphs.at[j]->role = role;
    }
  }
}

// Frames the record to its end. `tensor_number` is 0 for a function, which has no initializers.
static void stream_body(Loader *loader, Record *record, uint32_t node_number, uint32_t tensor_number,
                        Graph *graph) {
  size_t counts[2];
  record_count_ahead(record, (const uint32_t[]){node_number, tensor_number}, counts);
  if (graph->role == GRAPH_MAIN && counts[0] + counts[1] >= MANY_RECORDS)
    arena_expect_much(loader->arena);
  graph->nodes.at = arena_allocate_items(loader->arena, counts[0], sizeof(Node));
  graph->initializers.at = ARENA_NEW(loader->arena, Tensor, counts[1]);
  // Most nodes bring two new names, their own and their output's.
  if (graph->role == GRAPH_MAIN)
    names_reserve(&loader->model->names, 2 * counts[0] + counts[1]);

  uint32_t streamed = field_bit(node_number) | field_bit(tensor_number);
  Part part;
  for (uint32_t number;
       !loader->arena->heap->exhausted && (number = record_advance(record, streamed, &part));) {
    if (number == node_number && graph->nodes.count < counts[0]) {
      Node *node = &graph->nodes.at[graph->nodes.count++];
      *node = (Node){.graph = graph};
      load_node(loader, &part, node);
    } else if (number == tensor_number && graph->initializers.count < counts[1]) {
      load_tensor(loader, &part, &graph->initializers.at[graph->initializers.count++]);
    } else {
      record_fail_as_changed(record);
    }
  }

  bool has_subgraphs = loader->model->graphs.count > graph->index + 1;
  for (size_t i = 0; has_subgraphs && i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    adopt_subgraphs(node->attributes, node->attribute_count, node, GRAPH_SUBGRAPH);
  }
}

static void load_annotation(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__TensorAnnotation *proto = record_decode(record);
  if (!proto)
    return;
  QuantizationAnnotation *annotation = item;
  annotation->tensor_name = load_name(loader, proto->tensor_name);
  LOAD_ARRAY(loader, record, FIELD_TENSOR_ANNOTATION_QUANT_PARAMETER_TENSOR_NAMES, load_name_pair,
             annotation->parameters);
  record_close(record);
}

Graph *load_graph(Loader *loader, const Part *part, GraphRole role, size_t position) {
  Record *record = part ? record_open(&loader->decoder, part) : NULL;
  Graph *graph = record ? new_graph(loader, part, role, position) : NULL;
  if (!graph)
    return NULL;
  stream_body(loader, record, FIELD_GRAPH_NODE, FIELD_GRAPH_INITIALIZER, graph);
  const Onnx__GraphProto *proto = record_decode(record);
  if (!proto)
    return NULL;
  graph->name = load_name(loader, proto->name);
  LOAD_ARRAY(loader, record, FIELD_GRAPH_INPUT, load_declaration, graph->inputs);
  LOAD_ARRAY(loader, record, FIELD_GRAPH_OUTPUT, load_declaration, graph->outputs);
  LOAD_ARRAY(loader, record, FIELD_GRAPH_VALUE_INFO, load_declaration, graph->value_infos);
  LOAD_ARRAY(loader, record, FIELD_GRAPH_QUANTIZATION_ANNOTATION, load_annotation, graph->annotations);
  LOAD_ARRAY(loader, record, FIELD_GRAPH_SPARSE_INITIALIZER, load_sparse_tensor, graph->sparse_initializers);
  graph->notes =
      load_notes(loader, record, FIELD_GRAPH_DOC_STRING, proto->doc_string, FIELD_GRAPH_METADATA_PROPS);
  record_close(record);
  return graph;
}

static Declaration *declare_names(Loader *loader, const ProtobufCBinaryData *names, size_t count,
                                  uint32_t offset) {
  Declaration *declarations = ARENA_NEW(loader->arena, Declaration, count);
  for (size_t i = 0; declarations && i < count; i++)
    declarations[i] = (Declaration){.name = load_name(loader, names[i]), .offset = offset};
  return declarations;
}

static void load_signature(Loader *loader, const Onnx__FunctionProto *proto, Function *function) {
  Graph *body = function->body;
  function->name = body->name = load_name(loader, proto->name);
  function->domain = load_name(loader, proto->domain);
  function->has_domain = proto->has_domain;
  function->overload = load_name(loader, proto->overload);
  body->inputs.at = declare_names(loader, proto->input, proto->n_input, body->offset);
  body->inputs.count = proto->n_input;
  body->outputs.at = declare_names(loader, proto->output, proto->n_output, body->offset);
  body->outputs.count = proto->n_output;
  function->attributes.at = ARENA_NEW(loader->arena, const Name *, proto->n_attribute);
  function->attributes.count = proto->n_attribute;
  for (size_t i = 0; function->attributes.at && i < proto->n_attribute; i++)
    function->attributes.at[i] = load_name(loader, proto->attribute[i]);
}

void load_function(Loader *loader, const Part *part, void *item) {
  Function *function = item;
  loader->function = function;
  Record *record = record_open(&loader->decoder, part);
  Graph *body = record ? new_graph(loader, part, GRAPH_FUNCTION, 0) : NULL;
  if (!body)
    return;
  function->body = body;
  stream_body(loader, record, FIELD_FUNCTION_NODE, 0, body);
  const Onnx__FunctionProto *proto = record_decode(record);
  if (!proto)
    return;
  load_signature(loader, proto, function);
  LOAD_ARRAY(loader, record, FIELD_FUNCTION_OPSET_IMPORT, load_opset_import, function->opsets);
  LOAD_ARRAY(loader, record, FIELD_FUNCTION_ATTRIBUTE_PROTO, load_attribute, function->defaults);
  adopt_subgraphs(function->defaults.at, function->defaults.count, NULL, GRAPH_FUNCTION_DEFAULT);
  LOAD_ARRAY(loader, record, FIELD_FUNCTION_VALUE_INFO, load_declaration, body->value_infos);
  body->notes =
      load_notes(loader, record, FIELD_FUNCTION_DOC_STRING, proto->doc_string, FIELD_FUNCTION_METADATA_PROPS);
  record_close(record);
}
