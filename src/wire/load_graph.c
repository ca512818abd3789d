// Graphs and functions. Nodes and initializers are most of a file, so they are loaded as they go by.
#include "wire/loader.h"

// A model with this many nodes and initializers will fill a good part of a huge page.
enum { MANY_RECORDS = 1024 };

// Counting the nodes would read them twice, so up to this many are estimated from the graph's first bytes.
enum { MOST_NODES_ESTIMATED = 16 << 10, SAMPLE_BYTES = 64 << 10 };

enum { NODES, INITIALIZERS };

typedef struct {
  Record *record;
  Graph *graph;
  uint32_t numbers[2]; // of the two fields; a function has 0 for the second
  size_t capacities[2];
} OpenBody;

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

static void *grown(Arena *arena, const void *items, size_t count, size_t capacity, size_t size) {
  void *memory = arena_allocate_items(arena, capacity, size);
  return memory && count ? memcpy(memory, items, count * size) : memory;
}

static void make_room(Loader *loader, OpenBody *body, const size_t more[2]) {
  Graph *graph = body->graph;
  size_t nodes = graph->nodes.count + more[NODES], tensors = graph->initializers.count + more[INITIALIZERS];
  if (graph->role == GRAPH_MAIN) {
    if (nodes + tensors >= MANY_RECORDS)
      arena_expect_much(loader->arena);
    // Most nodes bring two new names, their own and their output's.
    names_reserve(&loader->model->names, 2 * more[NODES] + more[INITIALIZERS]);
  }
  if (nodes > body->capacities[NODES]) {
    graph->nodes.at = grown(loader->arena, graph->nodes.at, graph->nodes.count, nodes, sizeof(Node));
    body->capacities[NODES] = nodes;
  }
  if (tensors > body->capacities[INITIALIZERS]) {
    graph->initializers.at =
        grown(loader->arena, graph->initializers.at, graph->initializers.count, tensors, sizeof(Tensor));
    body->capacities[INITIALIZERS] = tensors;
  }
}

static void expect_nodes(Loader *loader, OpenBody *body) {
  const Part *part = body->record->part;
  size_t counts[2], samples = (part->end - part->start) / SAMPLE_BYTES;
  if (!samples)
    return;
  record_count_ahead(body->record, body->numbers, part->start + SAMPLE_BYTES, counts);
  if (!counts[INITIALIZERS] && counts[NODES] <= MOST_NODES_ESTIMATED / (samples + 1))
    make_room(loader, body, (const size_t[]){counts[NODES] * (samples + 1), 0});
}

// Makes room for the item that has just been framed, and for all that follow it.
static void count_rest(Loader *loader, OpenBody *body, size_t kind) {
  size_t counts[2];
  record_count_ahead(body->record, body->numbers, UINT32_MAX, counts);
  counts[kind]++;
  make_room(loader, body, counts);
}

// Frames the record to its end. `tensor_number` is 0 for a function, which has no initializers.
static void stream_body(Loader *loader, Record *record, uint32_t node_number, uint32_t tensor_number,
                        Graph *graph) {
  OpenBody body = {record, graph, {node_number, tensor_number}, {0, 0}};
  const Heap *heap = loader->arena->heap;
  if (graph->role == GRAPH_MAIN)
    expect_nodes(loader, &body);
  Part part;
  for (uint32_t number;
       (number = record_advance(record, field_bit(node_number) | field_bit(tensor_number), &part));) {
    size_t kind = number == node_number ? NODES : INITIALIZERS;
    if ((kind == NODES ? graph->nodes.count : graph->initializers.count) == body.capacities[kind])
      count_rest(loader, &body, kind);
    if (heap->exhausted)
      return;
    if (kind == NODES) {
      Node *node = &graph->nodes.at[graph->nodes.count++];
      *node = (Node){.graph = graph};
      load_node(loader, &part, node);
    } else {
      Tensor *tensor = &graph->initializers.at[graph->initializers.count++];
      *tensor = (Tensor){0};
      load_tensor(loader, &part, tensor);
    }
  }
  if (heap->exhausted)
    return;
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
