#include "ops/elements/view.h"

View view_of(Op *op, size_t input) {
  Scalars source = op_scalars(op, input);
  Shape shape = op_shape(op, input);
  if (!source.count || !dim_is(op_product(op, shape), (int64_t)source.count))
    return (View){0};
  Track *tracks = arena_allocate(op_scratch(op), (size_t)shape.rank * sizeof *tracks);
  if (!tracks)
    return (View){0};
  int64_t stride = 1;
  for (int i = shape.rank; i-- > 0; stride *= shape.dims[i].number)
    tracks[i] = (Track){.step = 1, .size = shape.dims[i].number, .stride = stride};
  return (View){source, tracks, shape.rank};
}

Scalar view_at(const View *view, Shape result, size_t place) {
  if (view->rank > result.rank)
    return scalar_unknown();
  int64_t rest = (int64_t)place, offset = 0;
  for (int back = 1; back <= view->rank; back++) {
    const Track *track = &view->tracks[view->rank - back];
    int64_t size = result.dims[result.rank - back].number;
    offset += (track->first + rest % size * track->step) % track->size * track->stride;
    rest /= size;
  }
  return scalars_at(view->source, (size_t)offset);
}

void view_copy(Op *op, const View *view, size_t output) {
  Scalars result = op_new_scalars(op, output);
  Shape shape = output_shape(op, output);
  for (size_t i = 0; i < result.count; i++)
    result.at[i] = view_at(view, shape, i);
  op_set_scalars(op, output, result);
}
