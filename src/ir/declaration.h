// Types as the file declares them, faults included. ir/type.h has the types that inference works with.
#pragma once

#include "ir/tensor.h"

typedef enum {
  KIND_NONE,
  KIND_TENSOR,
  KIND_SPARSE_TENSOR,
  KIND_SEQUENCE,
  KIND_MAP,
  KIND_OPTIONAL,
  KIND_OPAQUE
} TypeKind;

static inline bool kind_is_tensor(TypeKind kind) {
  return kind == KIND_TENSOR || kind == KIND_SPARSE_TENSOR;
}

// As the specification spells it: "seq". Not for KIND_NONE.
const char *kind_name(TypeKind kind);

typedef struct {
  const Name *symbol; // dim_param, or NULL
  int64_t size;
  bool has_size;
} DeclaredDim;

// A negative size is read as unknown.
static inline bool declared_dim_is_fixed(const DeclaredDim *dim) {
  return dim->has_size && dim->size >= 0;
}

typedef struct DeclaredType {
  TypeKind kind;
  int32_t element; // elem_type, or a map's key_type, as in the file
  bool has_element, has_shape;
  ARRAY(DeclaredDim) dims;
  const struct DeclaredType *inner; // what a sequence, map or optional holds; NULL if absent
} DeclaredType;

// The tensor inside any sequences, maps and optionals; NULL if there is none.
const DeclaredType *declared_innermost(const DeclaredType *type);

bool declared_types_are_identical(const DeclaredType *a, const DeclaredType *b);

// An input, an output or a value_info entry.
typedef struct {
  const Name *name;
  const DeclaredType *type; // NULL if absent, as on a function's inputs and outputs
  const Notes *notes;
  struct Value *value; // set by the structural check; NULL if nothing has this name
  uint32_t offset;
} Declaration;

static inline bool declaration_is_among(const Declaration *list, size_t count,
                                        const Declaration *declaration) {
  return (uintptr_t)declaration - (uintptr_t)list < count * sizeof *declaration;
}
