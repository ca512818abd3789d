// Tensors that the model holds: their descriptions, and where their elements are.
#pragma once

#include "ir/element.h"
#include "ir/notes.h"

// A file of external data that the structural check has found safe to open.
typedef struct {
  const Name *location;
  const char *path;
  int64_t size;
} ExternalFile;

typedef struct {
  ARRAY(NamePair) entries;
  // Set by the structural check; `file` stays NULL unless the bytes can be read.
  const ExternalFile *file;
  int64_t offset, length;
} ExternalData;

typedef struct {
  const Name *name;
  const int64_t *dims;
  List payload;           // the field `payload_field`; int32 entries are sign-extended
  ExternalData *external; // NULL unless `is_external` or there are entries
  const Notes *notes;     // NULL if there are none, here and in every other record
  uint32_t rank;
  uint32_t offset;
  int32_t data_type;      // as in the file: see element_from_number()
  uint8_t payload_fields; // a bit for each PayloadField that is not empty
  uint8_t payload_field;  // the first of them
  bool has_data_type : 1;
  bool has_raw_data : 1; // even an empty one
  bool has_segment : 1;
  bool is_external : 1;
  bool is_faulty : 1; // set by the structural check: the elements must not be read
} Tensor;

typedef struct {
  Tensor *values, *indices; // NULL if absent
  const int64_t *dims;
  uint32_t rank;
  uint32_t offset;
} SparseTensor;

static inline Element tensor_element(const Tensor *tensor) {
  return element_from_number(tensor->data_type);
}

// NULL if it has none, or they are faulty or stay in a file. Tensors that the loader found to repeat share
// it.
static inline const void *tensor_payload_in_memory(const Tensor *tensor) {
  return tensor->payload.count && !tensor->payload.is_stored && !tensor->is_faulty ? tensor->payload.items
                                                                                   : NULL;
}

// The value of the last external_data entry with this key, or NULL.
const Name *tensor_external_entry(const Tensor *tensor, const char *key);

// False if a dimension is negative or the product overflows.
bool tensor_count(const Tensor *tensor, int64_t *count);
bool dims_count(const int64_t *dims, size_t rank, int64_t *count);
