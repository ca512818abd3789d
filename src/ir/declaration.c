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
