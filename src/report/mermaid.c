#include "report/mermaid.h"

#include "base/limits.h"
#include "report/mermaid_text.h"
#include "report/outcome.h"
#include "json/results.h"

enum { MOST_PRODUCERS_TRACED = 3, TRACED_INPUTS = 2, MOST_BOXES = 64, MOST_ARROWS = 64 };

typedef enum { BOX_NODE, BOX_INPUT, BOX_INITIALIZER, BOX_OUTPUT, BOX_VALUE, BOX_UNDEFINED, BOX_MORE } BoxKind;

typedef struct {
  BoxKind kind;
  const void *key; // the node, the value or the name's bytes; NULL for a box that is like no other
} PictureBox;

typedef struct {
  size_t from, to;
  const onnxcheck_value *value;
} PictureArrow;

// Box 0 is the fault.
typedef struct {
  Text *out;
  const onnxcheck_diagnostic *diagnostic;
  size_t breadth; // the most inputs; half as many outputs and readers
  PictureBox boxes[MOST_BOXES];
  PictureArrow arrows[MOST_ARROWS];
  size_t box_count, arrow_count;
  size_t marked_arrow; // counted from 1; or 0
} Picture;

static size_t find_box(const Picture *picture, BoxKind kind, const void *key) {
  size_t box = 0;
  while (box < picture->box_count &&
         !(key && picture->boxes[box].key == key && picture->boxes[box].kind == kind))
    box++;
  return box;
}

// As in a message, which tells a name from an operator or a caption.
static void add_quoted(Text *out, const char *before, Slice name) {
  text_format(out, "%s'", before);
  mermaid_add_label(out, name, LIMIT_PICTURE_NAME);
  text_add(out, "'");
}

// A box is written where it is first met. `detail` may be empty.
static size_t add_box(Picture *picture, PictureBox box, Slice title, Slice detail) {
  static const struct {
    const char *open, *close, *caption;
  } looks[] = {[BOX_NODE] = {"[", "]", ""},          [BOX_INPUT] = {"([", "])", "input "},
               [BOX_INITIALIZER] = {"[(", ")]", ""}, [BOX_OUTPUT] = {"([", "])", "output "},
               [BOX_VALUE] = {"([", "])", ""},       [BOX_UNDEFINED] = {"{{", "}}", "undefined "},
               [BOX_MORE] = {"(", ")", "and more "}};
  size_t index = find_box(picture, box.kind, box.key);
  if (index < picture->box_count || index == MOST_BOXES)
    return index;
  picture->boxes[picture->box_count++] = box;
  Text *out = picture->out;
  text_format(out, "n%zu%s\"%s", index, looks[box.kind].open, looks[box.kind].caption);
  if (box.kind == BOX_NODE || box.kind == BOX_MORE)
    mermaid_add_label(out, title, LIMIT_PICTURE_NAME);
  else
    add_quoted(out, "", title);
  if (detail.length)
    add_quoted(out, "<br>", detail);
  if (!index)
    text_format(out, "<br><b>%s</b>", diagnostic_part(picture->diagnostic, ONNXCHECK_RULE).data);
  text_format(out, "\"%s\n", looks[box.kind].close);
  return index;
}

static size_t add_node(Picture *picture, const onnxcheck_graph_node *node) {
  return add_box(picture, (PictureBox){BOX_NODE, node}, slice_of_bytes(onnxcheck_graph_node_operator(node)),
                 slice_of_bytes(onnxcheck_graph_node_name(node)));
}

// Empty if nothing is known, as in a function or after a fault.
static Slice type_of(const Picture *picture, const onnxcheck_value *value) {
  bool is_known = onnxcheck_value_element_type(value) || onnxcheck_value_rank(value) != ONNXCHECK_UNKNOWN;
  return is_known ? value_part(picture->out->heap, value, ONNXCHECK_VALUE_SUMMARY) : (Slice){0};
}

static size_t add_value(Picture *picture, BoxKind kind, const onnxcheck_value *value) {
  return add_box(picture, (PictureBox){kind, value},
                 value_part(picture->out->heap, value, ONNXCHECK_VALUE_NAME), (Slice){0});
}

static BoxKind kind_of_leaf(const onnxcheck_value *value) {
  return onnxcheck_value_is_initializer(value) ? BOX_INITIALIZER : BOX_INPUT;
}

static size_t add_origin(Picture *picture, const onnxcheck_value *value) {
  const onnxcheck_graph_node *producer = onnxcheck_value_producer(value);
  return producer ? add_node(picture, producer) : add_value(picture, kind_of_leaf(value), value);
}

static size_t find_arrow(const Picture *picture, PictureArrow arrow) {
  size_t index = 0;
  for (const PictureArrow *known = picture->arrows; index < picture->arrow_count; index++, known++)
    if (known->from == arrow.from && known->to == arrow.to && known->value == arrow.value)
      break;
  return index;
}

// It names its value unless a box at one end does.
static void add_arrow(Picture *picture, PictureArrow arrow, bool is_marked) {
  if (picture->arrow_count == MOST_ARROWS || arrow.from == MOST_BOXES || arrow.to == MOST_BOXES)
    return;
  picture->arrows[picture->arrow_count++] = arrow;
  picture->marked_arrow = is_marked ? picture->arrow_count : picture->marked_arrow;
  Text *out = picture->out;
  const onnxcheck_value *value = arrow.value;
  bool is_named = value && picture->boxes[arrow.from].key != value && picture->boxes[arrow.to].key != value;
  Slice type = value ? type_of(picture, value) : (Slice){0};
  bool is_labelled = is_named || type.length;
  text_format(out, "n%zu%s%s", arrow.from, value ? "-->" : "-.->", is_labelled ? "|\"" : "");
  if (is_named)
    mermaid_add_label(out, value_part(out->heap, value, ONNXCHECK_VALUE_NAME), LIMIT_PICTURE_NAME);
  text_add(out, is_named && type.length ? "<br>" : "");
  if (type.length)
    mermaid_add_label(out, type, LIMIT_EXCERPT_WORD);
  text_format(out, "%sn%zu\n", is_labelled ? "\"|" : "", arrow.to);
}

// In a cycle, an arrow is met from both its ends.
static void add_arrow_once(Picture *picture, PictureArrow arrow, bool is_marked) {
  size_t index = find_arrow(picture, arrow);
  if (index == picture->arrow_count)
    add_arrow(picture, arrow, is_marked);
  else if (is_marked)
    picture->marked_arrow = index + 1;
}

static void add_more(Picture *picture, const char *what, size_t box, bool is_before) {
  size_t more = add_box(picture, (PictureBox){BOX_MORE, NULL}, slice_of(what), (Slice){0});
  add_arrow(picture, (PictureArrow){is_before ? more : box, is_before ? box : more, NULL}, false);
}

// The first few operands, with the one at fault in place of the last if it comes later.
static size_t operand_shown(size_t position, size_t count, int64_t at_fault) {
  return position + 1 == count && at_fault > (int64_t)position ? (size_t)at_fault : position;
}

static void add_inputs(Picture *picture, const onnxcheck_graph_node *node, size_t box) {
  int64_t at_fault = onnxcheck_diagnostic_operand(picture->diagnostic, ONNXCHECK_INPUTS);
  const onnxcheck_value *value;
  for (size_t position = 0; position < picture->breadth; position++) {
    size_t index = operand_shown(position, picture->breadth, at_fault);
    onnxcheck_bytes name = onnxcheck_graph_node_operand(node, ONNXCHECK_INPUTS, index, &value);
    if (!name.length)
      continue;
    size_t from =
        value ? add_origin(picture, value)
              : add_box(picture, (PictureBox){BOX_UNDEFINED, name.data}, slice_of_bytes(name), (Slice){0});
    add_arrow(picture, (PictureArrow){from, box, value}, (int64_t)index == at_fault);
  }
  if (onnxcheck_graph_node_operand(node, ONNXCHECK_INPUTS, picture->breadth, &value).data)
    add_more(picture, "inputs", box, true);
}

// A wrong shape is often made a step earlier, so this shows what went into the producers, weights aside.
static void trace_producers(Picture *picture) {
  size_t end = picture->box_count, producers = 0;
  for (size_t box = 1; box < end; box++)
    producers += picture->boxes[box].kind == BOX_NODE;
  for (size_t box = 1; producers <= MOST_PRODUCERS_TRACED && box < end; box++) {
    for (size_t i = 0; picture->boxes[box].kind == BOX_NODE && i < TRACED_INPUTS; i++) {
      const onnxcheck_value *value;
      onnxcheck_graph_node_operand(picture->boxes[box].key, ONNXCHECK_INPUTS, i, &value);
      if (value && !onnxcheck_value_is_initializer(value))
        add_arrow_once(picture, (PictureArrow){add_origin(picture, value), box, value}, false);
    }
  }
}

static bool is_graph_output(const onnxcheck_value *value) {
  const onnxcheck_value *output = NULL;
  for (size_t i = 0; output != value; i++)
    if (!onnxcheck_graph_operand(onnxcheck_value_graph(value), ONNXCHECK_OUTPUTS, i, &output).data)
      return false;
  return true;
}

// Returns how many there are.
static size_t add_readers(Picture *picture, const onnxcheck_value *value, size_t box, bool is_marked) {
  const onnxcheck_graph_node *const *readers;
  size_t count, most = picture->breadth / 2;
  picture->out->heap->exhausted |= onnxcheck_value_readers(value, &readers, &count) != ONNXCHECK_OK;
  for (size_t i = 0; i < count && i < most; i++)
    add_arrow_once(picture, (PictureArrow){box, add_node(picture, readers[i]), value}, is_marked && !i);
  if (count > most)
    add_more(picture, "readers", box, false);
  return count;
}

static void add_outputs(Picture *picture, const onnxcheck_graph_node *node) {
  int64_t at_fault = onnxcheck_diagnostic_operand(picture->diagnostic, ONNXCHECK_OUTPUTS);
  size_t most = picture->breadth / 2;
  const onnxcheck_value *value;
  for (size_t position = 0; position < most; position++) {
    size_t index = operand_shown(position, most, at_fault);
    onnxcheck_graph_node_operand(node, ONNXCHECK_OUTPUTS, index, &value);
    if (!value)
      continue;
    bool is_marked = (int64_t)index == at_fault, is_output = is_graph_output(value);
    if (!add_readers(picture, value, 0, is_marked && !is_output) || is_output) {
      size_t to = add_value(picture, is_output ? BOX_OUTPUT : BOX_VALUE, value);
      add_arrow(picture, (PictureArrow){0, to, value}, is_marked);
    }
  }
  if (onnxcheck_graph_node_operand(node, ONNXCHECK_OUTPUTS, most, &value).data)
    add_more(picture, "outputs", 0, false);
}

static void draw_around_node(Picture *picture, const onnxcheck_graph_node *node) {
  add_inputs(picture, node, add_node(picture, node));
  if (picture->breadth == LIMIT_PICTURE_INPUTS)
    trace_producers(picture);
  add_outputs(picture, node);
}

static void draw_around_value(Picture *picture, const onnxcheck_value *value) {
  const onnxcheck_graph_node *producer = onnxcheck_value_producer(value);
  add_value(picture,
            !producer                ? kind_of_leaf(value)
            : is_graph_output(value) ? BOX_OUTPUT
                                     : BOX_VALUE,
            value);
  if (producer) {
    size_t box = add_node(picture, producer);
    add_inputs(picture, producer, box);
    add_arrow(picture, (PictureArrow){box, 0, value}, true);
  }
  add_readers(picture, value, 0, false);
}

// The colour of the text is set too, since a dark theme would keep its own.
static void mark_fault(const Picture *picture) {
  static const struct {
    const char *fill, *line;
  } colours[] = {[ONNXCHECK_NOTE] = {"#def", "#06c"},
                 [ONNXCHECK_WARNING] = {"#fec", "#b70"},
                 [ONNXCHECK_ERROR] = {"#fdd", "#d22"}};
  onnxcheck_severity severity = onnxcheck_diagnostic_severity(picture->diagnostic);
  text_format(picture->out, "style n0 fill:%s,stroke:%s,stroke-width:3px,color:#000\n",
              colours[severity].fill, colours[severity].line);
  if (picture->marked_arrow)
    text_format(picture->out, "linkStyle %zu stroke:%s,stroke-width:3px\n", picture->marked_arrow - 1,
                colours[severity].line);
}

void mermaid_draw(Text *out, const onnxcheck_diagnostic *diagnostic) {
  const onnxcheck_graph_node *node = onnxcheck_diagnostic_node(diagnostic);
  const onnxcheck_value *value = onnxcheck_diagnostic_value(diagnostic);
  text_clear(out);
  for (size_t breadth = LIMIT_PICTURE_INPUTS; (node || value) && breadth; breadth--) {
    Picture picture = {.out = out, .diagnostic = diagnostic, .breadth = breadth};
    text_add(out, "flowchart TD\n");
    if (node)
      draw_around_node(&picture, node);
    else
      draw_around_value(&picture, value);
    mark_fault(&picture);
    if (out->bytes.count <= LIMIT_PICTURE_BYTES)
      return;
    text_clear(out);
  }
}
