// Sparse tensors.
#include "check/tensor.h"

#include <inttypes.h>

#include "wire/tensor_reader.h"

enum { BATCH = 256 };

typedef struct {
  Checker *checker;
  const SparseTensor *sparse;
  const TensorSite *site;
  int64_t dense_count;
} Sparse;

// Where the reading of the indices has got to.
typedef struct {
  int64_t entry, position, previous; // the last two count through the dense tensor
  size_t axis;
} Cursor;

// Returns false. The message follows the tensor's name.
PRINTF_LIKE(3) static bool report(const Sparse *self, const char *help, const char *format, ...) {
  Checker *checker = self->checker;
  va_list arguments;
  va_start(arguments, format);
  const char *flaw = arena_vformat(&checker->arena, format, arguments);
  va_end(arguments);
  findings_add(checker->findings, RULE_INVALID_SPARSE_TENSOR, self->site->place, "%s is a sparse tensor %s",
               tensor_subject(checker, self->site), flaw ? flaw : "");
  findings_help(checker->findings, "%s", help);
  return false;
}

static bool check_dense_shape(Sparse *self) {
  const SparseTensor *sparse = self->sparse;
  const char *help = "set dims to the shape of the dense tensor";
  if (!sparse->rank)
    return report(self, help, "with no dimensions");
  for (size_t i = 0; i < sparse->rank; i++)
    if (sparse->dims[i] <= 0)
      return report(self, help, "whose dimension %zu is %" PRId64 ", not a positive size", i,
                    sparse->dims[i]);
  return dims_count(sparse->dims, sparse->rank, &self->dense_count) ||
         report(self, help, "whose dense size overflows 64 bits");
}

static bool check_layout(const Sparse *self) {
  const Tensor *values = self->sparse->values, *indices = self->sparse->indices;
  const char *help = "store N values as [N], and their indices as int64[N] or int64[N,rank]";
  if (!values)
    return report(self, help, "with no values");
  if (values->rank != 1)
    return report(self, help, "whose values are %s, not a vector", tensor_type_text(self->checker, values));
  int64_t count = values->dims[0];
  if (!indices)
    return !count || report(self, help, "with %" PRId64 " value%s but no indices", count, PLURAL(count));
  bool has_shape = (indices->rank == 1 || (indices->rank == 2 && indices->dims[1] == self->sparse->rank)) &&
                   indices->dims[0] == count;
  if (has_shape && tensor_element(indices) == ELEMENT_INT64)
    return true;
  return report(self, help, "of rank %u with %" PRId64 " value%s, but its indices are %s", self->sparse->rank,
                count, PLURAL(count), tensor_type_text(self->checker, indices));
}

static bool check_index(const Sparse *self, Cursor *cursor, int64_t index) {
  const SparseTensor *sparse = self->sparse;
  bool is_linear = sparse->indices->rank == 1;
  int64_t size = is_linear ? self->dense_count : sparse->dims[cursor->axis];
  if (index < 0 || index >= size)
    return report(self, "correct the index, or dims",
                  "whose entry %" PRId64 " has index %" PRId64 ", outside 0 to %" PRId64, cursor->entry,
                  index, size - 1);
  cursor->position = cursor->position * size + index;
  if (!is_linear && ++cursor->axis < sparse->rank)
    return true;
  if (cursor->position <= cursor->previous)
    return report(self, "sort the entries by index, and merge those that repeat",
                  "whose entry %" PRId64 " %s the one before it", cursor->entry,
                  cursor->position == cursor->previous ? "has the same index as" : "has a lower index than");
  *cursor = (Cursor){.entry = cursor->entry + 1, .previous = cursor->position};
  return true;
}

static bool check_indices(const Sparse *self) {
  Checker *checker = self->checker;
  TensorReader *reader = tensor_open(checker->model, self->sparse->indices, &checker->scratch);
  bool is_sound = true;
  if (reader) {
    Cursor cursor = {.previous = -1};
    int64_t batch[BATCH];
    for (size_t count = BATCH; is_sound && count == BATCH;) {
      count = tensor_read_integers(reader, batch, BATCH);
      for (size_t i = 0; is_sound && i < count; i++)
        is_sound = check_index(self, &cursor, batch[i]);
    }
    tensor_close(reader);
  }
  arena_reset(&checker->scratch);
  return is_sound;
}

static bool check_part(Checker *checker, Tensor *part, const char *name, const TensorSite *whole) {
  if (!part)
    return true;
  TensorSite site = {place_field(whole->place, name), whole->attribute, whole->value, name};
  check_tensor(checker, part, &site);
  return !part->is_faulty;
}

void check_sparse_tensor(Checker *checker, SparseTensor *sparse, const TensorSite *site) {
  note_feature(checker, IR_WITH_SPARSE_TENSORS, "a sparse tensor", site->place);
  Sparse self = {checker, sparse, site, 0};
  bool has_sound_values = check_part(checker, sparse->values, "values", site);
  if (check_part(checker, sparse->indices, "indices", site) && has_sound_values && check_dense_shape(&self) &&
      check_layout(&self) && (!sparse->indices || check_indices(&self)))
    return;
  if (sparse->values)
    sparse->values->is_faulty = true;
  if (sparse->indices)
    sparse->indices->is_faulty = true;
}
