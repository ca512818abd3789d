// Range checks on constants that are too large to hold, such as a table of relative positions.
#include "infer/inference.h"
#include "wire/tensor_reader.h"

enum { BATCH = 256 };

// The tuples. The runners-up serve a rule that lets one value pass, as a loss does its ignore_index.
enum { LEAST, NEXT_LEAST, NEXT_GREATEST, GREATEST, TUPLE_COUNT };

// A runner-up equals its extreme until there is a second value.
static void note_toward(int64_t number, bool is_beyond, bool is_beyond_next, Dim *extreme, Dim *next) {
  if (is_beyond) {
    *next = *extreme;
    extreme->number = number;
  } else if (number != extreme->number && (is_beyond_next || next->number == extreme->number)) {
    next->number = number;
  }
}

static void note(int64_t number, Dim *member, size_t width) {
  if (!dim_is_known(*member))
    for (size_t i = 0; i < TUPLE_COUNT; i++)
      member[i * width] = dim_of(number);
  Dim *least = &member[LEAST * width], *next_least = &member[NEXT_LEAST * width];
  Dim *greatest = &member[GREATEST * width], *next_greatest = &member[NEXT_GREATEST * width];
  note_toward(number, number < least->number, number < next_least->number, least, next_least);
  note_toward(number, number > greatest->number, number > next_greatest->number, greatest, next_greatest);
}

// Fills the zeroed tuples. False if the elements cannot all be read.
static bool read_extremes(Op *op, const Tensor *tensor, int64_t count, size_t width, Dim *extremes) {
  TensorReader *reader = tensor_open(op_model(op), tensor, op->scratch);
  int64_t batch[BATCH];
  size_t member = 0;
  for (size_t read; (read = tensor_read_integers(reader, batch, BATCH)); count -= (int64_t)read) {
    for (size_t i = 0; i < read; i++) {
      note(batch[i], &extremes[member], width);
      member = member + 1 < width ? member + 1 : 0;
    }
  }
  tensor_close(reader);
  return !count;
}

// Many nodes may read one constant, so it is read once. NULL if it cannot be.
static const Dim *extremes_of(Op *op, const Tensor *tensor, int64_t count, size_t width) {
  const uintptr_t key[] = {(uintptr_t)tensor, width};
  Map *known = &op->inference->extremes;
  void **slot = map_slot(known, key, sizeof key);
  if (!slot)
    return NULL;
  Dim *extremes = *slot;
  if (!extremes) {
    *slot = extremes = ARENA_NEW(known->keys.arena, Dim, TUPLE_COUNT * width);
    if (!extremes)
      return NULL;
    if (!read_extremes(op, tensor, count, width, extremes))
      extremes[0] = dim_unknown();
  }
  return dim_is_known(extremes[0]) ? extremes : NULL;
}

Dims op_integers_or_extremes(Op *op, size_t input, size_t width) {
  const Tensor *tensor = op_has_elements(op, input) ? op->inputs[input]->tensor : NULL;
  int64_t count;
  bool is_large = tensor && tensor_count(tensor, &count) && count > LIMIT_CONSTANT_ELEMENTS;
  if (!is_large || tensor->is_external || tensor_element(tensor) == ELEMENT_UINT64 || width > LIMIT_RANK ||
      op->inference->is_reference)
    return op_integers(op, input);
  op->inference->side_effects++;
  const Dim *extremes = extremes_of(op, tensor, count, width);
  if (!extremes)
    return (Dims){.is_present = true};
  op->assumptions |= op->inputs[input]->element_assumptions;
  return (Dims){extremes, TUPLE_COUNT * width, true, true};
}
