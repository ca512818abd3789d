// What a predicate can ask of a node, and of the nodes that it reads from.
#include "runtime/terms.h"
#include "schema/shape_inputs.h"
#include "wire/list_reader.h"
#include "wire/tensor_reader.h"

// What a name stands for. With nothing set, the node lacks it.
typedef struct {
  bool is_unknown;
  const Attribute *attribute;
  const AttributeSchema *formal;
  const Value *value;
  const Node *node; // that has it
} Referent;

static const Operand *operand_named(const OperandSchemas *formals, const Operand *operands, size_t count,
                                    const char *name) {
  const OperandSchema *formal = schema_operand_named(formals, name);
  return formal && (size_t)(formal - formals->at) < count ? &operands[formal - formals->at] : NULL;
}

static Referent member_of(const Node *node, const Attribute *attributes, Slice name) {
  const Schema *schema = node->schema;
  if (!schema || node->is_faulty)
    return (Referent){.is_unknown = true};
  Referent referent = {.formal = schema_attribute(schema, name), .node = node};
  if (referent.formal) {
    referent.attribute = attribute_among(attributes, node->attribute_count, name.data);
    referent.is_unknown = referent.attribute && referent.attribute->reference;
    return referent;
  }
  const Operand *operand = operand_named(&schema->inputs, node_inputs(node), node->input_count, name.data);
  operand =
      operand ? operand : operand_named(&schema->outputs, node_outputs(node), node->output_count, name.data);
  referent.value = operand ? operand->value : NULL;
  referent.is_unknown = operand && operand->name->length && (!operand->value || operand->value->is_redefined);
  return referent;
}

static Referent resolve(const Expression *name, const NodeUse *use) {
  if (!name->left)
    return member_of(use->node, use->attributes, name->text);
  Referent input = resolve(name->left, use);
  const Node *producer = input.is_unknown ? NULL : value_producer(input.value);
  return producer ? member_of(producer, producer->attributes, name->text)
                  : (Referent){.is_unknown = input.is_unknown};
}

// The items start unknown. The list is unknown if it is too long.
static Datum *new_list(Inspector *inspector, size_t count, Datum *list) {
  Datum *items = count <= LIMIT_CONSTANT_ELEMENTS ? ARENA_NEW(&inspector->scratch, Datum, count + 1) : NULL;
  *list = items ? (Datum){DATUM_LIST, .list = {items, count}} : unknown;
  return items;
}

static Datum constant_datum(Constants constants, AttributeType type, size_t index) {
  return type == ATTRIBUTE_STRING ? text_datum(slice_of(constants.strings[index]))
         : type == ATTRIBUTE_INT  ? datum_of((double)constants.integers[index])
                                  : datum_of(constants.reals[index]);
}

static Datum constants_datum(Inspector *inspector, Constants constants, AttributeType type) {
  AttributeType item_type = schema_constant_type(type);
  if (type == item_type)
    return constant_datum(constants, type, 0);
  Datum list, *items = new_list(inspector, constants.count, &list);
  for (size_t i = 0; items && i < constants.count; i++)
    items[i] = constant_datum(constants, item_type, i);
  return list;
}

static Datum attribute_datum(Inspector *inspector, const Attribute *attribute) {
  const Model *model = inspector->optimiser->model;
  if (attribute->type == ATTRIBUTE_INT || attribute->type == ATTRIBUTE_FLOAT)
    return datum_of(attribute->type == ATTRIBUTE_INT ? (double)attribute->integer : attribute->real);
  if (!schema_constant_type(attribute->type) || attribute->list.count > LIMIT_CONSTANT_ELEMENTS)
    return unknown;
  if (attribute->type == ATTRIBUTE_STRING)
    return text_datum(list_bytes(model, attribute->list, &inspector->scratch));
  const void *stored = list_items(model, attribute->list, &inspector->scratch);
  if (!stored && attribute->list.count)
    return unknown;
  if (attribute->type != ATTRIBUTE_STRINGS)
    return constants_datum(inspector, (Constants){.integers = stored, .count = attribute->list.count},
                           attribute->type);
  Datum list, *items = new_list(inspector, attribute->list.count, &list);
  for (size_t i = 0; items && i < attribute->list.count; i++)
    items[i] = text_datum(((const Slice *)stored)[i]);
  return list;
}

static Datum dim_datum(Dim dim) {
  return dim_is_number(dim) ? datum_of((double)dim.number) : unknown;
}

static Datum stored_datum(Inspector *inspector, const Tensor *tensor) {
  int64_t count;
  Datum list, *items = tensor_count(tensor, &count) ? new_list(inspector, (size_t)count, &list) : NULL;
  void *numbers =
      items ? arena_allocate_items(&inspector->scratch, list.list.count + 1, sizeof(int64_t)) : NULL;
  if (!numbers)
    return unknown;
  TensorReader *reader = tensor_open(inspector->optimiser->model, tensor, &inspector->scratch);
  bool is_float = element_is_float(tensor_element(tensor));
  size_t read = is_float ? tensor_read_reals(reader, numbers, list.list.count)
                         : tensor_read_integers(reader, numbers, list.list.count);
  tensor_close(reader);
  for (size_t i = 0; i < read; i++)
    items[i] = datum_of(is_float ? ((const double *)numbers)[i] : (double)((const int64_t *)numbers)[i]);
  return list;
}

Datum elements_datum(Inspector *inspector, const Fact *fact) {
  const Contents *contents = fact->contents;
  if (fact->element_assumptions || (contents ? contents->divisor : !fact->tensor))
    return unknown;
  inspector->has_looked_around |= !contents;
  if (!contents)
    return stored_datum(inspector, fact->tensor);
  Datum list, *items = new_list(inspector, contents->count, &list);
  for (size_t i = 0; items && i < contents->count; i++)
    items[i] =
        contents->are_reals ? datum_of(contents->elements[i].real) : dim_datum(contents->elements[i].integer);
  return list;
}

static Datum ask_of_shape(Inspector *inspector, Callee callee, Shape shape) {
  if (shape.rank == RANK_UNKNOWN || callee == CALL_RANK)
    return shape.rank == RANK_UNKNOWN ? unknown : datum_of(shape.rank);
  Datum list = unknown, *items = callee == CALL_SHAPE ? new_list(inspector, (size_t)shape.rank, &list) : NULL;
  double size = 1;
  bool has_symbol = false, is_static = true;
  for (int i = 0; i < shape.rank; i++) {
    if (items)
      items[i] = dim_datum(shape.dims[i]);
    has_symbol |= shape.dims[i].kind == DIM_EXPRESSION;
    is_static &= dim_is_number(shape.dims[i]);
    size *= (double)shape.dims[i].number;
  }
  if (callee == CALL_SIZE)
    return is_static ? datum_of(size) : unknown;
  return callee == CALL_STATIC && (is_static || has_symbol) ? datum_of(is_static) : list;
}

static Datum is_constant(Inspector *inspector, const Value *value) {
  if (value_is_stored(value))
    return datum_of(true);
  inspector->has_looked_around = true;
  return optimiser_may_fold(inspector->optimiser, value) ? unknown : datum_of(false);
}

static Datum ask_of_value(Inspector *inspector, const Expression *term, Referent referent) {
  const Value *value = referent.value;
  const Fact *facts = inspector->optimiser->table->facts, *fact = facts ? &facts[value->index] : &(Fact){0};
  if (fact->is_absent)
    return unknown; // in the last call of its function
  if (term->kind == EXPRESSION_NAME)
    return elements_datum(inspector, fact);
  switch (term->callee) {
  case CALL_HAS:
    return datum_of(true);
  case CALL_TYPE: {
    Element element = type_element(type_innermost(fact->type));
    return element ? text_datum(slice_of(element_name(element))) : unknown;
  }
  case CALL_CONSTANT:
    return is_constant(inspector, value);
  case CALL_DECLARED:
    return datum_of(value->declaration && type_shape(fact->type).rank != RANK_UNKNOWN);
  case CALL_EXTERNAL:
    return datum_of(value_is_external(value));
  case CALL_OUTER:
    return is_outer(inspector, referent.node, value);
  case CALL_READERS:
    return datum_of(value->use_count);
  case CALL_SHARED:
    return is_shared(inspector, referent.node, value);
  case CALL_ID:
    return datum_of(value->index);
  case CALL_OP:
    return value_producer(value) ? text_datum(name_slice(value->producer->op_type))
                                 : text_datum(slice_of(""));
  default:
    return ask_of_shape(inspector, term->callee,
                        fact->assumptions ? shape_unknown() : type_shape(fact->type));
  }
}

static bool looks_around(const Inspector *inspector, const Expression *term) {
  const Expression *name = term->kind == EXPRESSION_NAME ? term : term->left;
  Callee callee = term->callee;
  bool is_local = name == term || callee == CALL_OPSET || callee == CALL_NESTED || callee == CALL_HAS ||
                  callee == CALL_TYPE || callee == CALL_CONSTANT || callee == CALL_DECLARED ||
                  callee == CALL_OP || callee == CALL_RANK || callee == CALL_SHAPE || callee == CALL_SIZE ||
                  callee == CALL_STATIC || (callee == CALL_FAULTY && !inspector->tolerated->values.count);
  return !is_local || (name && name->left);
}

Datum term_of_node(Inspector *inspector, const Expression *term, const NodeUse *use) {
  bool is_name = term->kind == EXPRESSION_NAME;
  inspector->has_looked_around |= looks_around(inspector, term);
  if (!is_name && term->callee == CALL_OPSET)
    return use->opset ? datum_of((double)use->opset) : unknown;
  if (!is_name && term->callee == CALL_FAULTY)
    return datum_of(map_get(inspector->tolerated, &use->node, sizeof(const Node *)) != NULL);
  if (!is_name && term->callee == CALL_NESTED)
    return datum_of(use->node->graph->role != GRAPH_MAIN);
  if (!is_name && term->callee == CALL_FOLLOWER)
    return follower_of(inspector, use->node);
  Referent referent = resolve(is_name ? term : term->left, use);
  if (referent.is_unknown)
    return unknown;
  if (referent.value)
    return ask_of_value(inspector, term, referent);
  if (!is_name)
    return term->callee == CALL_HAS ? datum_of(referent.attribute != NULL) : absent;
  if (referent.attribute)
    return attribute_datum(inspector, referent.attribute);
  const AttributeSchema *formal = referent.formal;
  return formal && formal->has_default && schema_constant_type(formal->type)
             ? constants_datum(inspector, formal->default_value, formal->type)
             : absent;
}
