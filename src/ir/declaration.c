#include "ir/declaration.h"

const char *kind_name(TypeKind kind) {
  static const char *const names[] = {
      [KIND_TENSOR] = "tensor", [KIND_SPARSE_TENSOR] = "sparse_tensor", [KIND_SEQUENCE] = "seq",
      [KIND_MAP] = "map",       [KIND_OPTIONAL] = "optional",           [KIND_OPAQUE] = "opaque"};
  return names[kind];
}

const DeclaredType *declared_innermost(const DeclaredType *type) {
  while (type && !kind_is_tensor(type->kind))
    type = type->inner;
  return type;
}

static bool dims_are_identical(const DeclaredDim *a, const DeclaredDim *b) {
  return a->symbol == b->symbol && a->has_size == b->has_size && (!a->has_size || a->size == b->size);
}

bool declared_types_are_identical(const DeclaredType *a, const DeclaredType *b) {
  for (; a && b && a != b; a = a->inner, b = b->inner) {
    if (a->kind != b->kind || a->element != b->element || a->has_shape != b->has_shape ||
        a->dims.count != b->dims.count)
      return false;
    for (size_t i = 0; i < a->dims.count; i++)
      if (!dims_are_identical(&a->dims.at[i], &b->dims.at[i]))
        return false;
  }
  return a == b;
}
