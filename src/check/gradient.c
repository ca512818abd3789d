// Gradient, the one operator whose attributes name values.
#include "check/graph.h"
#include "wire/list_reader.h"

static void look_up(Checker *checker, const OpenGraph *walk, const Node *node, const Attribute *attribute,
                    Slice text) {
  const Name *name = names_find(&checker->model->names, text);
  Value *value = name ? scope_this_or_ancestor_graph_has(&walk->scope, name) : NULL;
  if (value) {
    value->use_count++;
    return;
  }
  findings_add(checker->findings, RULE_UNDEFINED_NAME, place_of_attribute(node, attribute),
               "attribute '%s' of Gradient names '%s', which is not defined", attribute->name->text,
               text_shown(&checker->arena, text));
  findings_help(checker->findings,
                "'xs' and 'zs' name the values that 'y' is computed from; correct the name");
  // onnx.checker does not look them up, and only training tools read them.
  tolerate(checker);
}

static void check_attribute(Checker *checker, const OpenGraph *walk, const Node *node,
                            const Attribute *attribute) {
  Arena scratch = {.heap = checker->heap};
  if (attribute->type == ATTRIBUTE_STRING) {
    look_up(checker, walk, node, attribute, list_bytes(checker->model, attribute->list, &scratch));
  } else if (attribute->type == ATTRIBUTE_STRINGS) {
    ListReader *reader = list_open(checker->model, attribute->list, &scratch);
    for (Slice text; list_read_string(reader, &text);)
      look_up(checker, walk, node, attribute, text);
  }
  arena_free(&scratch);
}

void check_gradients(Checker *checker, const OpenGraph *walk) {
  for (size_t i = 0; i < walk->graph->nodes.count; i++) {
    const Node *node = &walk->graph->nodes.at[i];
    if (!node_is_gradient(node) || !node->schema || node->is_faulty)
      continue;
    for (size_t j = 0; j < node->attribute_count; j++)
      if (!node->attributes[j].reference)
        check_attribute(checker, walk, node, &node->attributes[j]);
  }
}
