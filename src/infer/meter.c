// Counting costs along the walk, which alone knows the shapes in each call of a function.
#include "infer/inference.h"

typedef struct Meter {
  Ledger ledger;
  OpenRun *run;
  const GraphCost **costs; // by graph
  uint32_t *positions;     // by graph: of the node that is being inferred
  uint32_t *last_reads;    // by value: a position in its graph
  bool *is_constant;       // by value: it follows from the weights alone
  VECTOR(Dim) bytes;       // by the id of a type
} Meter;

void meter_start(Inference *inference) {
  const Model *model = inference->model;
  Arena *arena = inference->arena;
  if (!inference->settings->counts_costs || arena->heap->exhausted)
    return;
  Meter meter = {.ledger = ledger_new(inference_types(inference)->algebra, arena),
                 .costs = ARENA_NEW(arena, const GraphCost *, model->graphs.count),
                 .positions = ARENA_NEW(arena, uint32_t, model->graphs.count),
                 .last_reads = ARENA_NEW(arena, uint32_t, model->values.count),
                 .is_constant = ARENA_NEW(arena, bool, model->values.count)};
  inference->meter = arena_copy(arena, &meter, 1, sizeof meter);
}

// NULL also in a trial, and once memory has run out, after which runs may not pair up.
static Meter *meter_of(const Inference *inference) {
  return inference->arena->heap->exhausted || inference->situation.is_trial ? NULL : inference->meter;
}

static void leave_out(CostGap *gap, CostGap cause) {
  *gap = gap->kind ? *gap : cause;
}

static bool is_countable(const Meter *meter, Dim dim) {
  return dim_origin(meter->ledger.algebra, dim) == ORIGIN_INPUT;
}

// Says so if the ledger has had to drop something.
static void settle(Meter *meter, CostGap *gap, const Node *node) {
  if (meter->ledger.has_given_up)
    *gap = (CostGap){COST_GAP_LIMIT, node};
  meter->ledger.has_given_up = false;
}

void meter_enter(Inference *inference, OpenRun *run, const Graph *graph) {
  Meter *meter = meter_of(inference);
  *run = (OpenRun){.graph = graph, .scratch = {.heap = inference->arena->heap}};
  if (!meter)
    return;
  run->outer = meter->run;
  run->cost = ARENA_NEW(inference->arena, GraphCost, 1);
  run->inner_peaks = ARENA_NEW(&run->scratch, const Amount *, graph->nodes.count);
  run->outer_position = meter->positions[graph->index];
  meter->run = run;
  meter->positions[graph->index] = 0;
  for (const Value *value = graph->values.at; value < graph->values.at + graph->values.count; value++) {
    meter->last_reads[value->index] = 0;
    meter->is_constant[value->index] =
        value->kind == VALUE_INPUT ? value->has_default : value->kind != VALUE_NODE_OUTPUT;
  }
}

static Sum *macs_of_operator(Meter *meter, GraphCost *cost, const Schema *schema) {
  for (size_t i = 0; i < cost->operators.count; i++) {
    const Schema *known = cost->operators.at[i].schema;
    if (known == schema ||
        (strcmp(known->name, schema->name) == 0 && strcmp(known->domain, schema->domain) == 0))
      return &cost->operators.at[i].macs;
  }
  return VECTOR_PUSH(meter->ledger.arena, cost->operators, (OperatorCost){schema, {0}})
             ? &cost->operators.at[cost->operators.count - 1].macs
             : NULL;
}

void op_add_macs(Op *op, Dim macs) {
  Meter *meter = meter_of(op->inference);
  Sum *own =
      meter && is_countable(meter, macs) ? macs_of_operator(meter, meter->run->cost, op->schema) : NULL;
  if (own) {
    sum_add(&meter->ledger, own, 1, macs);
    amount_add(&meter->ledger, &meter->run->cost->macs, macs);
    if (op->assumptions & ASSUMES_DECLARED)
      leave_out(&meter->run->cost->macs_gap, (CostGap){COST_GAP_DECLARED, op->node});
  } else if (meter) {
    leave_out(&meter->run->cost->macs_gap, (CostGap){COST_GAP_SHAPE, op->node});
  }
}

void op_leave_uncounted(Op *op) {
  Meter *meter = meter_of(op->inference);
  if (meter)
    leave_out(&meter->run->cost->macs_gap, (CostGap){COST_GAP_OPERATOR, op->node});
}

const GraphCost *meter_cost_of(const Inference *inference, const Graph *graph) {
  return meter_of(inference) ? inference->meter->costs[graph->index] : NULL;
}

// The operators are those of the one that costs more at large sizes.
static const GraphCost *costlier_of(Inference *inference, const GraphCost *a, const GraphCost *b) {
  Ledger *ledger = &inference->meter->ledger;
  bool is_first = amount_ceiling(ledger->algebra, a->macs, inference->large_point) >=
                  amount_ceiling(ledger->algebra, b->macs, inference->large_point);
  GraphCost either = {0};
  either.operators = (is_first ? a : b)->operators;
  for (int i = 0; i < 2; i++) {
    const GraphCost *cost = i ? b : a;
    amount_cover_above(ledger, &either.macs, (Sum){0}, cost->macs);
    amount_cover_above(ledger, &either.peak_bytes, (Sum){0}, cost->peak_bytes);
    leave_out(&either.macs_gap, cost->macs_gap);
    leave_out(&either.memory_gap, cost->memory_gap);
  }
  return arena_copy(ledger->arena, &either, 1, sizeof either);
}

void meter_inner(Op *op, const GraphCost *cost, Dim times) {
  if (!meter_of(op->inference) || !cost)
    return;
  op->inner_cost = op->inner_cost ? costlier_of(op->inference, op->inner_cost, cost) : cost;
  op->inner_times = times;
}

void op_count_runs(Op *op, const Graph *graph, Dim times) {
  meter_inner(op, graph ? meter_cost_of(op->inference, graph) : NULL, times);
}

static void add_inner_cost(Meter *meter, const Op *op) {
  GraphCost *cost = meter->run->cost;
  const GraphCost *inner = op->inner_cost;
  Dim times = op->inner_times;
  if (!is_countable(meter, times) && (inner->macs.count || inner->macs_gap.kind))
    leave_out(&cost->macs_gap, (CostGap){COST_GAP_TRIPS, op->node});
  times = is_countable(meter, times) ? times : dim_of(1);
  if (dim_is(times, 0))
    return;
  amount_add_times(&meter->ledger, &cost->macs, inner->macs, times);
  for (size_t i = 0; i < inner->operators.count; i++) {
    Sum *own = macs_of_operator(meter, cost, inner->operators.at[i].schema);
    if (own)
      sum_add_times(&meter->ledger, own, inner->operators.at[i].macs, times);
  }
  leave_out(&cost->macs_gap, inner->macs_gap);
  leave_out(&cost->memory_gap, inner->memory_gap);
  meter->run->inner_peaks[meter->positions[op->node->graph->index]] = &inner->peak_bytes;
}

static bool has_graphs(const Node *node) {
  for (size_t i = 0; i < node->attribute_count; i++)
    if (attribute_graph_count(&node->attributes[i]))
      return true;
  return false;
}

void meter_node(Op *op, bool is_understood) {
  Meter *meter = meter_of(op->inference);
  const Node *node = op->node;
  if (!meter)
    return;
  bool is_constant = node->input_count ? !op->inner_cost || node->function : node_is_constant(node);
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input)
      meter->last_reads[input->index] = meter->positions[input->graph->index];
    is_constant &= !input || meter->is_constant[input->index];
  }
  uint32_t *position = &meter->positions[node->graph->index];
  for (size_t i = 0; i < node->output_count; i++) {
    const Value *output = node_outputs(node)[i].value;
    if (output) {
      meter->last_reads[output->index] = *position;
      meter->is_constant[output->index] = is_constant;
    }
  }
  if (op->inner_cost)
    add_inner_cost(meter, op);
  bool has_unknown_body = !op->inner_cost && (node->function || has_graphs(node));
  if (!is_understood || op->has_failed || has_unknown_body)
    op_leave_uncounted(op);
  if (has_unknown_body)
    leave_out(&meter->run->cost->memory_gap, (CostGap){COST_GAP_OPERATOR, node});
  settle(meter, &meter->run->cost->macs_gap, node);
  (void)algebra_take_overflow(meter->ledger.algebra);
  ++*position;
}

// Unknown for all but tensors of numbers.
static Dim bytes_in(Algebra *algebra, const Type *type) {
  Shape shape = type_shape(type);
  int64_t bits = element_info(type_element(type))->bits;
  Dim bytes = shape.rank == RANK_UNKNOWN || !bits ? dim_unknown() : dim_of(bits < 8 ? bits : bits / 8);
  for (int axis = 0; axis < shape.rank; axis++)
    bytes = dim_multiply(algebra, bytes, shape.dims[axis]);
  return bits < 8 ? dim_ceil_divide(algebra, bytes, dim_of(8)) : bytes;
}

static Dim known_bytes_in(Meter *meter, const Type *type) {
  while (type && meter->bytes.count <= type_id(type))
    if (!VECTOR_PUSH(meter->ledger.arena, meter->bytes, dim_unknown()))
      return dim_unknown();
  if (type && !dim_is_known(meter->bytes.at[type_id(type)]))
    meter->bytes.at[type_id(type)] = bytes_in(meter->ledger.algebra, type);
  return type ? meter->bytes.at[type_id(type)] : dim_unknown();
}

// What is live in one graph.
typedef struct {
  Inference *inference;
  OpenRun *run;
  Sum live;
  Dim *sizes;      // by value of the graph
  uint32_t *freed; // by position: 1 + the first value that is read there for the last time, or 0
  uint32_t *next;  // by value: the next such
} Liveness;

static void allocate(Liveness *liveness, const Value *value) {
  Meter *meter = liveness->inference->meter;
  if (!value || meter->is_constant[value->index])
    return;
  Dim bytes = known_bytes_in(meter, fact_of(liveness->inference, value)->type);
  uint32_t own = (uint32_t)(value - liveness->run->graph->values.at), last = meter->last_reads[value->index];
  if (!is_countable(meter, bytes)) {
    if (value->use_count)
      leave_out(&liveness->run->cost->memory_gap, (CostGap){COST_GAP_SHAPE, value_producer(value)});
    return;
  }
  if (fact_of(liveness->inference, value)->assumptions & ASSUMES_DECLARED)
    leave_out(&liveness->run->cost->memory_gap, (CostGap){COST_GAP_DECLARED, value_producer(value)});
  sum_add(&meter->ledger, &liveness->live, 1, bytes);
  liveness->sizes[own] = bytes;
  if (last < liveness->run->graph->nodes.count) {
    liveness->next[own] = liveness->freed[last];
    liveness->freed[last] = own + 1;
  }
}

// What is live is no longer known once the sum has had no room for a product.
static bool has_overflowed(const Liveness *liveness) {
  return liveness->live.count == LIMIT_COST_TERMS && liveness->inference->meter->ledger.has_given_up;
}

// A function's inputs are its caller's.
static void find_peak(Liveness *liveness) {
  Ledger *ledger = &liveness->inference->meter->ledger;
  const Graph *graph = liveness->run->graph;
  Amount *peak = &liveness->run->cost->peak_bytes;
  for (size_t i = 0; graph->role != GRAPH_FUNCTION && i < graph->inputs.count && !has_overflowed(liveness);
       i++)
    allocate(liveness, graph->inputs.at[i].value);
  for (size_t position = 0; position < graph->nodes.count && !has_overflowed(liveness); position++) {
    const Node *node = graph_node_in_order(graph, position);
    if (liveness->run->inner_peaks[position])
      amount_cover_above(ledger, peak, liveness->live, *liveness->run->inner_peaks[position]);
    for (size_t i = 0; i < node->output_count; i++)
      allocate(liveness, node_outputs(node)[i].value);
    if (liveness->freed[position])
      amount_cover(ledger, peak, liveness->live);
    for (uint32_t own = liveness->freed[position]; own; own = liveness->next[own - 1])
      sum_add(ledger, &liveness->live, -1, liveness->sizes[own - 1]);
  }
  amount_cover(ledger, peak, liveness->live);
}

void meter_leave(Inference *inference, OpenRun *run) {
  Meter *meter = meter_of(inference);
  const Graph *graph = run->graph;
  if (meter) {
    for (size_t i = 0; i < graph->outputs.count; i++)
      if (graph->outputs.at[i].value && graph->outputs.at[i].value->graph == graph)
        meter->last_reads[graph->outputs.at[i].value->index] = UINT32_MAX;
    Summand room[LIMIT_COST_TERMS];
    Liveness liveness = {inference,
                         run,
                         {room, 0, LIMIT_COST_TERMS},
                         ARENA_NEW(&run->scratch, Dim, graph->values.count),
                         ARENA_NEW(&run->scratch, uint32_t, graph->nodes.count),
                         ARENA_NEW(&run->scratch, uint32_t, graph->values.count)};
    if (liveness.sizes && liveness.freed && liveness.next && !run->scratch.heap->exhausted)
      find_peak(&liveness);
    settle(meter, &run->cost->memory_gap, NULL);
    (void)algebra_take_overflow(meter->ledger.algebra);
    meter->costs[graph->index] = run->cost;
    meter->positions[graph->index] = run->outer_position;
    meter->run = run->outer;
  }
  arena_free(&run->scratch);
}
