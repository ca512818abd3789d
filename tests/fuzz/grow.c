// Changes that know what a model means: nodes from the schema tables, subgraphs and functions.
#include "base/macros.h"
#include "draft.h"

enum { MOST_ELEMENTS = 300, MOST_NODES_IN_BODY = 2, MOST_FILLED_BODIES = 4 };

const char *random_symbol(Random *random) {
  static const char *const symbols[] = {"n",
                                        "n",
                                        "n",
                                        "m",
                                        "k",
                                        "?",
                                        "n + 1",
                                        "n*m",
                                        "(n + 1)//2",
                                        "n - m",
                                        "n % 3",
                                        "min(n, m)",
                                        "max(n, 2)*k",
                                        "-n",
                                        "n//0",
                                        "9223372036854775807*n",
                                        "n - 9223372036854775807",
                                        "(n + m + k)*(n + m + k + 1)*(n//m)"};
  return PICK(random, symbols);
}

static ProtobufCBinaryData new_name(Draft *draft) {
  return bytes_of(arena_format(&draft->arena, "v%zx", random_below(&draft->random, 0x10000)));
}

static bool is_named(ProtobufCBinaryData name, const char *text) {
  return slice_is(slice_of_bytes(name), text);
}

// Tensors and types.

static void fill_tensor(Draft *draft, Onnx__TensorProto *tensor, size_t count) {
  const ElementInfo *info = element_info(element_from_number(tensor->data_type));
  for (size_t i = 0; i < count; i++) {
    if (tensor->data_type == ELEMENT_FLOAT)
      APPEND(draft, tensor, float_data, (float)random_real(&draft->random));
    else if (tensor->data_type == ELEMENT_DOUBLE)
      APPEND(draft, tensor, double_data, random_real(&draft->random));
    else if (tensor->data_type == ELEMENT_INT64)
      APPEND(draft, tensor, int64_data, random_integer(&draft->random));
    else if (tensor->data_type == ELEMENT_INT32)
      APPEND(draft, tensor, int32_data, (int32_t)random_integer(&draft->random));
    else if (tensor->data_type == ELEMENT_STRING)
      APPEND(draft, tensor, string_data, bytes_of("a"));
  }
  if (tensor->n_float_data + tensor->n_double_data + tensor->n_int64_data + tensor->n_int32_data ||
      !info->bits)
    return;
  size_t size = (count * info->bits + 7) / 8;
  SET(tensor, raw_data, ((ProtobufCBinaryData){size, arena_allocate(&draft->arena, size)}));
  for (size_t i = 0; i < size; i++)
    tensor->raw_data.data[i] = (uint8_t)random_integer(&draft->random);
}

void grow_tensor(Draft *draft, Onnx__TensorProto *tensor) {
  static const size_t ranks[] = {0, 0, 1, 1, 1, 1, 2, 2, 3, 4};
  static const int64_t sizes[] = {0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 6, 8, 64, 65, 129};
  Onnx__TensorProto old = *tensor;
  onnx__tensor_proto__init(tensor);
  SET(tensor, name, old.name);
  SET(tensor, data_type, old.data_type);
  int64_t count = 1;
  for (size_t rank = PICK(&draft->random, ranks); rank; rank--) {
    int64_t size = count ? PICK(&draft->random, sizes) : random_integer(&draft->random) & INT64_MAX;
    APPEND(draft, tensor, dims, count * size > MOST_ELEMENTS ? 1 : size);
    count *= tensor->dims[tensor->n_dims - 1];
  }
  fill_tensor(draft, tensor, (size_t)count);
}

static Onnx__TensorProto *new_tensor(Draft *draft, Element element) {
  Onnx__TensorProto *tensor = NEW(draft, tensor_proto);
  tensor->data_type = (int32_t)element;
  grow_tensor(draft, tensor);
  return tensor;
}

static Onnx__TensorShapeProto *new_shape(Draft *draft) {
  static const size_t ranks[] = {0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 6, 64};
  Random *random = &draft->random;
  Onnx__TensorShapeProto *shape = NEW(draft, tensor_shape_proto);
  bool is_vague = one_in(random, 2); // which passes most checks, and so gets far
  for (size_t rank = PICK(random, ranks); rank; rank--) {
    Onnx__TensorShapeProto__Dimension *dim = NEW(draft, tensor_shape_proto__dimension);
    if (one_in(random, 4)) {
      dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
      dim->dim_param = bytes_of(random_symbol(random));
    } else if (!is_vague) {
      dim->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
      dim->dim_value = random_integer(random) & INT64_MAX;
    }
    APPEND(draft, shape, dim, dim);
  }
  return shape;
}

static Onnx__TypeProto *new_type(Draft *draft, TypeForm form, Element element) {
  static const TypeForm inner_forms[FORM_COUNT] = {[FORM_OPTIONAL_SEQUENCE] = FORM_SEQUENCE,
                                                   [FORM_SEQUENCE_OF_INT64_MAP] = FORM_INT64_MAP,
                                                   [FORM_SEQUENCE_OF_STRING_MAP] = FORM_STRING_MAP};
  Onnx__TypeProto *type = NEW(draft, type_proto);
  if (form == FORM_TENSOR || form == FORM_SPARSE_TENSOR) { // the two messages are alike
    type->value_case = form == FORM_TENSOR ? ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE
                                           : ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE;
    type->tensor_type = NEW(draft, type_proto__tensor);
    SET(type->tensor_type, elem_type, (int32_t)element);
    type->tensor_type->shape = one_in(&draft->random, 10) ? NULL : new_shape(draft);
  } else if (form == FORM_INT64_MAP || form == FORM_STRING_MAP) {
    type->value_case = ONNX__TYPE_PROTO__VALUE_MAP_TYPE;
    type->map_type = NEW(draft, type_proto__map);
    SET(type->map_type, key_type, form == FORM_INT64_MAP ? ELEMENT_INT64 : ELEMENT_STRING);
    type->map_type->value_type = new_type(draft, FORM_TENSOR, element);
  } else { // as are these two
    type->value_case = form == FORM_OPTIONAL || form == FORM_OPTIONAL_SEQUENCE
                           ? ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE
                           : ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
    type->sequence_type = NEW(draft, type_proto__sequence);
    type->sequence_type->elem_type = new_type(draft, inner_forms[form], element);
  }
  return type;
}

static Onnx__ValueInfoProto *new_declaration(Draft *draft, ProtobufCBinaryData name, Onnx__TypeProto *type) {
  Onnx__ValueInfoProto *declaration = NEW(draft, value_info_proto);
  SET(declaration, name, name);
  declaration->type = type;
  return declaration;
}

// Operands.

typedef struct {
  TypeForm form;
  Element element;
} Choice;

// The same seed gives the same choice, so the operands of one type parameter agree.
static Choice choose_type(const TypeSet *allowed, uint64_t seed) {
  Random random = {seed};
  for (int tries = 0; tries < 2000; tries++) {
    Choice choice = {one_in(&random, 2) ? FORM_TENSOR : (TypeForm)random_below(&random, FORM_COUNT),
                     one_in(&random, 3) ? ELEMENT_INT64 : (Element)random_below(&random, ELEMENT_COUNT)};
    if (allowed->elements[choice.form] >> choice.element & 1)
      return choice;
  }
  return (Choice){FORM_TENSOR, ELEMENT_FLOAT};
}

static ProtobufCBinaryData existing_value(Draft *draft, const Onnx__GraphProto *graph) {
  const Onnx__NodeProto *node =
      graph->n_node ? graph->node[random_below(&draft->random, graph->n_node)] : NULL;
  if (node && node->n_output)
    return node->output[random_below(&draft->random, node->n_output)];
  return graph->n_input ? graph->input[random_below(&draft->random, graph->n_input)]->name : bytes_of("");
}

static ProtobufCBinaryData new_operand(Draft *draft, const Onnx__GraphProto *graph, Choice type) {
  Onnx__GraphProto *outermost = draft->model->graph;
  if (!outermost || (graph->n_node && one_in(&draft->random, 3)))
    return existing_value(draft, graph);
  ProtobufCBinaryData name = new_name(draft);
  if (type.form == FORM_TENSOR && one_in(&draft->random, type.element == ELEMENT_INT64 ? 2 : 5)) {
    APPEND(draft, outermost, initializer, new_tensor(draft, type.element));
    outermost->initializer[outermost->n_initializer - 1]->name = name;
  } else {
    APPEND(draft, outermost, input, new_declaration(draft, name, new_type(draft, type.form, type.element)));
  }
  return name;
}

static void add_input(Draft *draft, Onnx__GraphProto *graph, Onnx__NodeProto *node, const Schema *schema,
                      uint64_t seed) {
  const OperandSchema *operand = schema_operand(&schema->inputs, node->n_input);
  if (!operand)
    return;
  Choice type = choose_type(schema->types[operand->type].allowed, seed + operand->type);
  bool is_left_out = operand->option == OPERAND_OPTIONAL && one_in(&draft->random, 3);
  APPEND(draft, node, input, is_left_out ? bytes_of("") : new_operand(draft, graph, type));
}

static size_t choose_count(Random *random, const OperandSchemas *operands) {
  size_t most = operands->most < operands->count + 8 ? operands->most : operands->count + 8;
  return most > operands->fewest ? operands->fewest + random_below(random, most - operands->fewest + 1)
                                 : most;
}

// Attributes.

static Onnx__GraphProto *new_body(Draft *draft, const Onnx__NodeProto *holder) {
  Onnx__GraphProto *body = NEW(draft, graph_proto);
  SET(body, name, new_name(draft));
  for (size_t i = 0; i < holder->n_input && !is_named(holder->op_type, "If"); i++)
    APPEND(draft, body, input, new_declaration(draft, new_name(draft), NULL));
  size_t most = draft->body_count++ < MOST_FILLED_BODIES ? MOST_NODES_IN_BODY : 0;
  for (size_t count = random_below(&draft->random, most + 1); count; count--)
    grow_node(draft, body,
              schemas_at(draft->schemas, random_below(&draft->random, schemas_count(draft->schemas))));
  for (size_t i = 0; i < holder->n_output + is_named(holder->op_type, "Loop"); i++)
    APPEND(draft, body, output, new_declaration(draft, existing_value(draft, body), NULL));
  return body;
}

static const char *choose_string(Random *random, const AttributeSchema *schema) {
  static const char *const strings[] = {"", "a", "ij,jk->ik", "...ii->...i", "Tanh", "LEAF", "BRANCH_LEQ"};
  Constants known = schema->allowed.count ? schema->allowed : schema->default_value;
  return known.count && !one_in(random, 10) ? known.strings[random_below(random, known.count)]
                                            : PICK(random, strings);
}

static int64_t choose_integer(Random *random, const AttributeSchema *schema) {
  Constants known = schema->allowed;
  return known.count && !one_in(random, 10) ? known.integers[random_below(random, known.count)]
                                            : random_integer(random);
}

static void add_attribute(Draft *draft, Onnx__NodeProto *node, const AttributeSchema *schema, size_t length) {
  static const Element elements[] = {ELEMENT_FLOAT, ELEMENT_INT64, ELEMENT_INT64, ELEMENT_DOUBLE,
                                     ELEMENT_UINT8};
  Random *random = &draft->random;
  Onnx__AttributeProto *attribute = NEW(draft, attribute_proto);
  SET(attribute, name, bytes_of(schema->name));
  SET(attribute, type, (Onnx__AttributeProto__AttributeType)schema->type);
  if (schema->type == ATTRIBUTE_INT)
    SET(attribute, i, choose_integer(random, schema));
  else if (schema->type == ATTRIBUTE_FLOAT)
    SET(attribute, f, (float)random_real(random));
  else if (schema->type == ATTRIBUTE_STRING)
    SET(attribute, s, bytes_of(choose_string(random, schema)));
  else if (schema->type == ATTRIBUTE_TENSOR)
    attribute->t = new_tensor(draft, PICK(random, elements));
  else if (schema->type == ATTRIBUTE_GRAPH)
    attribute->g = new_body(draft, node);
  else if (schema->type == ATTRIBUTE_TYPE_PROTO)
    attribute->tp = new_type(draft, (TypeForm)random_below(random, FORM_COUNT), PICK(random, elements));
  for (size_t left = one_in(random, 4) ? 2 * length : length; left; left--) {
    if (schema->type == ATTRIBUTE_INTS)
      APPEND(draft, attribute, ints, choose_integer(random, schema));
    else if (schema->type == ATTRIBUTE_FLOATS)
      APPEND(draft, attribute, floats, (float)random_real(random));
    else if (schema->type == ATTRIBUTE_STRINGS)
      APPEND(draft, attribute, strings, bytes_of(choose_string(random, schema)));
  }
  for (size_t i = 0; i < node->n_attribute; i++) {
    if (is_named(node->attribute[i]->name, schema->name)) {
      node->attribute[i] = attribute;
      return;
    }
  }
  APPEND(draft, node, attribute, attribute);
}

// Nodes.

// The version at which the model imports the domain, which is `wanted` if it did not yet.
static int64_t import(Draft *draft, ProtobufCBinaryData domain, int64_t wanted) {
  for (size_t i = 0; i < draft->model->n_opset_import; i++)
    if (slice_equals(slice_of_bytes(draft->model->opset_import[i]->domain), slice_of_bytes(domain)))
      return draft->model->opset_import[i]->version;
  Onnx__OperatorSetIdProto *opset = NEW(draft, operator_set_id_proto);
  SET(opset, domain, domain);
  SET(opset, version, wanted);
  APPEND(draft, draft->model, opset_import, opset);
  return wanted;
}

static Onnx__NodeProto *new_node(Draft *draft, const char *domain, ProtobufCBinaryData op_type) {
  Onnx__NodeProto *node = NEW(draft, node_proto);
  SET(node, domain, bytes_of(domain));
  SET(node, op_type, op_type);
  return node;
}

static const Schema *schema_of(Draft *draft, const Onnx__NodeProto *node, int64_t wanted) {
  return schemas_find(draft->schemas, slice_of_bytes(node->domain), slice_of_bytes(node->op_type),
                      import(draft, node->domain, wanted));
}

void grow_node(Draft *draft, Onnx__GraphProto *graph, const Schema *schema) {
  Random *random = &draft->random;
  Onnx__NodeProto *node = new_node(draft, schema->domain, bytes_of(schema->name));
  const Schema *in_force = schema_of(draft, node, schema->since);
  schema = in_force ? in_force : schema;
  uint64_t seed = random_bits(random);
  for (size_t count = choose_count(random, &schema->inputs); count; count--)
    add_input(draft, graph, node, schema, seed);
  for (size_t count = choose_count(random, &schema->outputs); count; count--)
    APPEND(draft, node, output, new_name(draft));
  size_t length = random_below(random, 5);
  for (size_t i = 0; i < schema->attribute_count; i++)
    if (schema->attributes[i].is_required || one_in(random, 3))
      add_attribute(draft, node, &schema->attributes[i], length);
  APPEND(draft, graph, node, node);
}

void grow_operator(Draft *draft, Onnx__GraphProto *graph, Onnx__NodeProto *node) {
  Random *random = &draft->random;
  const Schema *schema = schema_of(draft, node, 1);
  if (!schema || one_in(random, 8)) {
    schema = schemas_at(draft->schemas, random_below(random, schemas_count(draft->schemas)));
    SET(node, domain, bytes_of(schema->domain));
    SET(node, op_type, bytes_of(schema->name));
    (void)import(draft, node->domain, schema->since);
    node->n_attribute = 0;
  } else if (schema->attribute_count && !one_in(random, 3)) {
    add_attribute(draft, node, &schema->attributes[random_below(random, schema->attribute_count)],
                  random_below(random, 5));
  } else if (one_in(random, 2)) {
    add_input(draft, graph, node, schema, random_bits(random));
  } else if (node->n_output < schema->outputs.most) {
    APPEND(draft, node, output, new_name(draft));
  }
}

// Functions and subgraphs.

// Has the call pass the node's first attribute, or the function give it as a default.
static void refer(Draft *draft, Onnx__NodeProto *node, Onnx__FunctionProto *function, Onnx__NodeProto *call) {
  Onnx__AttributeProto *given = node->attribute[0], *reference = NEW(draft, attribute_proto);
  SET(reference, name, given->name);
  SET(reference, type, given->type);
  SET(reference, ref_attr_name, new_name(draft));
  node->attribute[0] = reference;
  given->name = reference->ref_attr_name;
  if (one_in(&draft->random, 2)) {
    APPEND(draft, function, attribute_proto, given);
  } else {
    APPEND(draft, function, attribute, given->name);
    APPEND(draft, call, attribute, given);
  }
}

void grow_function(Draft *draft) {
  Onnx__GraphProto *graph = draft->model->graph;
  Onnx__FunctionProto *function = NEW(draft, function_proto);
  Onnx__NodeProto *call = new_node(draft, "local", new_name(draft));
  (void)import(draft, call->domain, 1);
  SET(function, domain, call->domain);
  SET(function, name, call->op_type);
  for (size_t i = 0; i < draft->model->n_opset_import; i++)
    APPEND(draft, function, opset_import, draft->model->opset_import[i]);
  for (size_t i = 0; i < graph->n_input + graph->n_initializer; i++) {
    APPEND(draft, call, input,
           i < graph->n_input ? graph->input[i]->name : graph->initializer[i - graph->n_input]->name);
    APPEND(draft, function, input, call->input[i]);
  }
  for (size_t i = 0; i < graph->n_node; i++) {
    APPEND(draft, function, node, graph->node[i]);
    if (graph->node[i]->n_attribute && one_in(&draft->random, 2))
      refer(draft, graph->node[i], function, call);
    if (graph->node[i]->n_output) {
      APPEND(draft, function, output, graph->node[i]->output[0]);
      APPEND(draft, call, output, graph->node[i]->output[0]);
    }
  }
  APPEND(draft, draft->model, functions, function);
  graph->n_node = 0;
  APPEND(draft, graph, node, call);
}

static void add_graph(Draft *draft, Onnx__NodeProto *node, const char *name, Onnx__GraphProto *graph) {
  Onnx__AttributeProto *attribute = NEW(draft, attribute_proto);
  SET(attribute, name, bytes_of(name));
  SET(attribute, type, ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__GRAPH);
  attribute->g = graph;
  APPEND(draft, node, attribute, attribute);
}

void grow_control_flow(Draft *draft) {
  Onnx__GraphProto *graph = draft->model->graph, *body = NEW(draft, graph_proto);
  bool is_loop = one_in(&draft->random, 2);
  Onnx__NodeProto *node = new_node(draft, "", bytes_of(is_loop ? "Loop" : "If"));
  SET(body, name, new_name(draft));
  body->node = graph->node;
  body->n_node = graph->n_node;
  graph->n_node = 0;
  if (is_loop)
    APPEND(draft, node, input, new_operand(draft, graph, (Choice){FORM_TENSOR, ELEMENT_INT64}));
  APPEND(draft, node, input, new_operand(draft, graph, (Choice){FORM_TENSOR, ELEMENT_BOOL}));
  APPEND(draft, node, output, graph->n_output ? graph->output[0]->name : new_name(draft));
  if (is_loop) {
    APPEND(draft, body, input, new_declaration(draft, new_name(draft), NULL));
    APPEND(draft, body, input, new_declaration(draft, new_name(draft), NULL));
    APPEND(draft, body, output, new_declaration(draft, body->input[1]->name, NULL));
  }
  APPEND(draft, body, output, new_declaration(draft, existing_value(draft, body), NULL));
  add_graph(draft, node, is_loop ? "body" : "then_branch", body);
  if (!is_loop)
    add_graph(draft, node, "else_branch", one_in(&draft->random, 2) ? body : new_body(draft, node));
  APPEND(draft, graph, node, node);
}
