// A node and its operands, as a diagnostic shows them:
//
//   features = Conv(image, stem.weight)  group=1
//     image        float[batch,4,224,224]   graph input
//     stem.weight  float[64,3,7,7]          initializer
#include "api/result.h"

#include "base/limits.h"
#include "base/utf8.h"
#include "ir/attribute_text.h"
#include "ir/declaration_text.h"

// The items that are shown: the first few, with the one at fault in place of the last if it comes later.
typedef struct {
  size_t at[LIMIT_EXCERPT_ITEMS];
  size_t count, total;
} Choice;

static Choice choose(size_t total, Place place, const char *field) {
  Choice choice = {.count = total < LIMIT_EXCERPT_ITEMS ? total : LIMIT_EXCERPT_ITEMS, .total = total};
  for (size_t i = 0; i < choice.count; i++)
    choice.at[i] = i;
  size_t index = (size_t)place.steps[0].index;
  if (place.steps[0].field && strcmp(place.steps[0].field, field) == 0 && index >= choice.count &&
      index < total)
    choice.at[choice.count - 1] = index;
  return choice;
}

static void add_operands(Text *text, const Operand *operands, Choice choice) {
  for (size_t i = 0; i < choice.count; i++) {
    text_add(text, !i ? "" : choice.at[i] == i ? ", " : ", ..., ");
    add_short_name(text, operands[choice.at[i]].name);
  }
  text_add(text, choice.count && choice.at[choice.count - 1] + 1 < choice.total ? ", ..." : "");
}

static void add_node(Text *text, Place place, Choice inputs) {
  const Node *node = place.node;
  add_operands(text, node_outputs(node), choose(node->output_count, place, "output"));
  text_add(text, node->output_count ? " = " : "");
  if (!domain_is_default(node->domain)) {
    add_short_name(text, node->domain);
    text_add(text, ".");
  }
  add_short_name(text, node->op_type);
  text_add(text, "(");
  add_operands(text, node_inputs(node), inputs);
  text_add(text, ")");
  Choice attributes = choose(node->attribute_count, place, "attribute");
  for (size_t i = 0; i < attributes.count; i++) {
    text_add(text, i ? " " : "  ");
    add_short_name(text, node->attributes[attributes.at[i]].name);
    text_add(text, "=");
    add_attribute_value(text, &node->attributes[attributes.at[i]]);
  }
  text_add(text, attributes.count < attributes.total ? " ..." : "");
}

// A function's values have the types of its last call, which need not be the one at fault.
static const Fact *fact_of(const ValueTable *table, const Value *value) {
  return table->facts && !value->graph->function ? &table->facts[value->index] : NULL;
}

static void add_type(Text *text, const ValueTable *table, const Value *value) {
  const Fact *fact = fact_of(table, value);
  Text type = {.heap = text->heap};
  if (fact)
    type_add_text(&type, table->types.algebra, fact->type);
  else if (value->kind == VALUE_INITIALIZER)
    add_tensor_type(&type, value->initializer);
  else if (value->declaration && !value->graph->function)
    declared_add_text(&type, value->declaration->type);
  add_short_word(text, text_slice(&type));
  text_free(&type);
}

// The elements of a shape, or of a list of axes.
static void add_contents(Text *text, const ValueTable *table, const Value *value) {
  const Fact *fact = fact_of(table, value);
  Shape integers = contents_as_shape(fact ? fact->contents : NULL);
  if (!fact || integers.rank == RANK_UNKNOWN || integers.rank > LIMIT_EXCERPT_ITEMS)
    return;
  Text elements = {.heap = text->heap};
  if (type_shape(fact->type).rank == 0)
    dim_add_text(&elements, table->types.algebra, shape_dim(integers, 0));
  else
    shape_add_text(&elements, table->types.algebra, integers);
  text_add(text, ", holds ");
  add_short_word(text, text_slice(&elements));
  text_free(&elements);
}

static void add_origin(Text *text, const ValueTable *table, const Value *value) {
  if (!value) {
    text_add(text, "not defined");
    return;
  }
  if (value->kind == VALUE_INPUT) {
    GraphRole role = value->graph->role;
    text_add(text, role == GRAPH_FUNCTION ? "function input"
                   : role == GRAPH_MAIN   ? "graph input"
                                          : "subgraph input");
    text_add(text, value->has_default ? " with a default" : "");
  } else if (value->kind != VALUE_NODE_OUTPUT) {
    text_add(text, value->kind == VALUE_INITIALIZER ? "initializer" : "sparse initializer");
  } else {
    const Node *producer = value->producer;
    text_add(text, "from ");
    add_short_name(text, producer->op_type);
    text_format(text, ", node[%td]", producer - producer->graph->nodes.at);
  }
  add_contents(text, table, value);
}

static size_t width_of(const Text *text) {
  return utf8_count_characters(text_slice(text));
}

typedef struct {
  Text cells[LIMIT_EXCERPT_ITEMS];
  size_t width;
} TextColumn;

static void widen(TextColumn *column, size_t row) {
  size_t width = width_of(&column->cells[row]);
  column->width = width > column->width ? width : column->width;
}

static void move_cell(Text *text, TextColumn *column, size_t row, size_t gap) {
  Text *cell = &column->cells[row];
  if (column->width)
    text_format(text, "%s%*s", text_string(cell), (int)(column->width - width_of(cell) + gap), "");
  text_free(cell);
}

static size_t distinct_inputs(const Node *node, Choice inputs, const Operand **rows) {
  size_t count = 0;
  for (size_t i = 0; i < inputs.count; i++) {
    const Operand *input = &node_inputs(node)[inputs.at[i]];
    bool is_new = input->name->length > 0;
    for (size_t row = 0; row < count; row++)
      is_new &= rows[row]->name != input->name;
    if (is_new)
      rows[count++] = input;
  }
  return count;
}

void excerpt_add(Text *text, const ValueTable *table, Place place) {
  Choice inputs = choose(place.node->input_count, place, "input");
  add_node(text, place, inputs);

  const Operand *rows[LIMIT_EXCERPT_ITEMS];
  size_t row_count = distinct_inputs(place.node, inputs, rows);
  TextColumn names = {0}, types = {0};
  for (size_t row = 0; row < row_count; row++) {
    names.cells[row].heap = types.cells[row].heap = text->heap;
    add_short_name(&names.cells[row], rows[row]->name);
    if (rows[row]->value)
      add_type(&types.cells[row], table, rows[row]->value);
    widen(&names, row);
    widen(&types, row);
  }
  for (size_t row = 0; row < row_count; row++) {
    text_add(text, "\n  ");
    move_cell(text, &names, row, 2);
    move_cell(text, &types, row, 3);
    add_origin(text, table, rows[row]->value);
  }
}
