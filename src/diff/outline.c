#include "diff/outline.h"

static uint64_t mix(const Outline *outline, uint64_t hash, uint64_t more) {
  return hash_pair(outline->key, hash, more);
}

static uint64_t mix_name(const Outline *outline, uint64_t hash, const Name *name) {
  return mix(outline, hash, hash_bytes(outline->key, name->bytes, name->length));
}

static bool is_leaf(const Node *node) {
  return node_is_constant(node) && node->attribute_count == 1 && !node->attributes->reference &&
         node->output_count == 1 && node_outputs(node)->value && !attribute_graph_count(node->attributes);
}

static void set_constant(Outline *outline, const Value *value, Digest digest) {
  outline->values[value->index].constant = digest;
  outline->values[value->index].above = mix(outline, digest.form, digest.content);
}

static uint64_t above_of(const Outline *outline, const Value *value) {
  return value ? outline->values[value->index].above : 0;
}

// These floats decide a shape.
static void outline_scales(Digester *digester, const Node *node) {
  if (!slice_is(name_slice(node->op_type), "Resize") && !slice_is(name_slice(node->op_type), "Upsample"))
    return;
  for (size_t i = 1; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    const Digest *constant = constant_digest(digester->outline, input);
    if (constant && !constant->is_small && constant_tensor(input))
      set_constant(digester->outline, input, digest_of_setting(digester, constant_tensor(input)));
  }
}

static uint64_t outline_graph(Digester *digester, const Graph *graph, uint64_t place);

static void outline_node(Digester *digester, const Node *node, uint64_t place) {
  Outline *outline = digester->outline;
  Digest *attributes =
      node->attribute_count ? ARENA_NEW(outline->model->arena, Digest, node->attribute_count) : NULL;
  if (node->attribute_count && !attributes)
    return;
  uint64_t kind =
      mix_name(outline, domain_is_default(node->domain) ? place : mix_name(outline, place, node->domain),
               node->op_type);
  kind =
      node->extras && node->extras->overload->length ? mix_name(outline, kind, node->extras->overload) : kind;
  // Sums, since attributes have no order.
  uint64_t label = kind, above = 0;
  for (size_t i = 0; attributes && i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    Digest digest = attributes[i] = digest_of_attribute(digester, node, attribute);
    if (digest.is_default)
      continue;
    label +=
        mix_name(outline, mix(outline, digest.form, digest.is_small ? digest.content : 0), attribute->name);
    above += digest.content;
    for (size_t j = 0; j < attribute_graph_count(attribute); j++)
      above += outline_graph(digester, attribute->graphs.at[j],
                             mix_name(outline, mix(outline, kind, j), attribute->name));
  }
  uint64_t settings = label;
  outline_scales(digester, node);
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    const Digest *constant = constant_digest(outline, input);
    label = constant ? mix(outline, label + i, constant->is_small ? above_of(outline, input) : constant->form)
                     : label;
    above = input ? mix(outline, above + i, above_of(outline, input)) : above;
  }
  above = mix(outline, above, label);
  outline->nodes[node_number(outline, node)] = (NodeOutline){kind, settings, label, above, 0, attributes};
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value)
      outline->values[node_outputs(node)[i].value->index].above = mix(outline, above, i);
  (void)VECTOR_PUSH(outline->model->arena, outline->order, node);
}

// Callers know the main graph's inputs and outputs by name, and all others by position.
static uint64_t port_hash(const Outline *outline, const Graph *graph, uint64_t place, const Name *name,
                          size_t position) {
  return graph->role == GRAPH_MAIN ? mix_name(outline, place, name) : mix(outline, place, position);
}

// Returns the hash of what it computes.
static uint64_t outline_graph(Digester *digester, const Graph *graph, uint64_t place) {
  Outline *outline = digester->outline;
  for (const Value *value = graph->values.at;
       value < graph->values.at + graph->values.count && value->kind != VALUE_NODE_OUTPUT; value++) {
    if (value->kind == VALUE_SPARSE_INITIALIZER)
      set_constant(outline, value, digest_of_sparse_tensor(digester, value->sparse_initializer));
    else if (value->initializer)
      set_constant(outline, value, digest_of_tensor(digester, value->initializer));
    else
      outline->values[value->index].above = port_hash(outline, graph, place, value->name, value->position);
  }
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph_node_in_order(graph, i);
    if (is_leaf(node))
      set_constant(outline, node_outputs(node)->value, digest_of_constant(digester, node));
    else
      outline_node(digester, node, place);
  }
  uint64_t hash = 0;
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Value *output = graph->outputs.at[i].value;
    uint64_t port = port_hash(outline, graph, place, graph->outputs.at[i].name, i);
    hash += mix(outline, port, above_of(outline, output));
    if (output)
      outline->values[output->index].below += port;
  }
  return hash;
}

// From the last node to the first, which also counts each value's readings and then files them.
static void outline_readers(Outline *outline) {
  ValueOutline *values = outline->values;
  size_t value_count = outline->model->values.count;
  for (size_t n = outline->order.count; n--;) {
    const Node *node = outline->order.at[n];
    NodeOutline *own = &outline->nodes[node_number(outline, node)];
    own->below = own->label;
    for (size_t i = 0; i < node->output_count; i++)
      own->below = node_outputs(node)[i].value
                       ? mix(outline, own->below + i, values[node_outputs(node)[i].value->index].below)
                       : own->below;
    for (size_t i = 0; i < node->input_count; i++) {
      const Value *input = node_inputs(node)[i].value;
      if (input) {
        values[input->index].below += mix(outline, own->below, i);
        values[input->index].first_reading++;
      }
    }
  }
  for (size_t i = 0; i < value_count; i++)
    values[i + 1].first_reading += values[i].first_reading;
  outline->readings = ARENA_NEW(outline->model->arena, Reading, values[value_count].first_reading);
  for (size_t n = outline->order.count; outline->readings && n--;) {
    const Node *node = outline->order.at[n];
    for (uint32_t i = 0; i < node->input_count; i++)
      if (node_inputs(node)[i].value)
        outline->readings[--values[node_inputs(node)[i].value->index].first_reading] = (Reading){node, i};
  }
}

static void outline_notes(Digester *digester) {
  Outline *outline = digester->outline;
  const Notes *notes = outline->model->notes;
  Digest *metadata = notes ? ARENA_NEW(outline->model->arena, Digest, notes->metadata.count) : NULL;
  for (size_t i = 0; metadata && i < notes->metadata.count; i++)
    metadata[i] = digest_of_list(digester, notes->metadata.at[i].value, true);
  outline->metadata = metadata;
  outline->doc = digest_of_list(digester, notes ? notes->doc : (List){0}, true);
}

uint64_t function_place(const Outline *outline, const Function *function) {
  return mix_name(outline, mix_name(outline, mix_name(outline, 0, function->domain), function->name),
                  function->overload);
}

const Outline *outline_of(const Model *model, HashKey key, bool reads_weights) {
  Arena *arena = model->arena;
  Outline outline = {model, key, reads_weights,
                     .first_nodes = ARENA_NEW(arena, uint32_t, model->graphs.count)};
  for (size_t g = 0; outline.first_nodes && g < model->graphs.count; g++) {
    outline.first_nodes[g] = (uint32_t)outline.node_count;
    outline.node_count += model->graphs.at[g]->nodes.count;
  }
  outline.nodes = ARENA_NEW(arena, NodeOutline, outline.node_count);
  outline.defaults = ARENA_NEW(arena, const Digest *, model->functions.count);
  outline.values = ARENA_NEW(arena, ValueOutline, model->values.count + 1);
  if (!outline.first_nodes || !VECTOR_RESERVE(arena, outline.order, outline.node_count) ||
      arena->heap->exhausted)
    return NULL;
  Digester digester = {&outline, {.heap = arena->heap}, NULL};
  outline.whole = outline_graph(&digester, model->graph, 0);
  for (size_t i = 0; i < model->functions.count; i++) {
    const Function *function = &model->functions.at[i];
    outline.whole += outline_graph(&digester, function->body, function_place(&outline, function));
    Digest *defaults = ARENA_NEW(arena, Digest, function->defaults.count);
    for (size_t j = 0; defaults && j < function->defaults.count; j++)
      defaults[j] = digest_of_attribute(&digester, NULL, &function->defaults.at[j]);
    outline.defaults[i] = defaults;
  }
  outline_notes(&digester);
  arena_free(&digester.scratch);
  outline_readers(&outline);
  return arena->heap->exhausted ? NULL : arena_copy(arena, &outline, 1, sizeof outline);
}
