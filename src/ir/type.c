#include "ir/type.h"

#include "base/limits.h"

bool types_start(Types *types, Arena *arena) {
  *types = (Types){.algebra = algebra_new(arena), .interned = {.arena = arena, .is_never_shown = true}};
  return types->algebra;
}

static const Type *intern(Types *types, TypeKind kind, Element element, const Type *inner, Shape shape) {
  union {
    Type type;
    char room[sizeof(Type) + LIMIT_RANK * sizeof(Dim)];
  } key;
  size_t dims_size = shape.rank > 0 ? (size_t)shape.rank * sizeof(Dim) : 0;
  memset(&key, 0, sizeof(Type));
  key.type.inner = inner;
  key.type.kind = (uint16_t)kind;
  key.type.element = (uint16_t)element;
  key.type.rank = shape.rank;
  if (dims_size)
    memcpy(key.room + sizeof(Type), shape.dims, dims_size);
  const Name *copy = names_intern(&types->interned, (Slice){key.room, sizeof(Type) + dims_size});
  return copy ? (const Type *)(const void *)copy->bytes : NULL;
}

const Type *type_tensor(Types *types, Element element, Shape shape) {
  return intern(types, KIND_TENSOR, element, NULL, shape);
}

const Type *type_sparse_tensor(Types *types, Element element, Shape shape) {
  return intern(types, KIND_SPARSE_TENSOR, element, NULL, shape);
}

const Type *type_sequence(Types *types, const Type *inner) {
  return intern(types, KIND_SEQUENCE, ELEMENT_UNDEFINED, inner, shape_unknown());
}

const Type *type_optional(Types *types, const Type *inner) {
  return intern(types, KIND_OPTIONAL, ELEMENT_UNDEFINED, inner, shape_unknown());
}

const Type *type_map(Types *types, Element key, const Type *inner) {
  return intern(types, KIND_MAP, key, inner, shape_unknown());
}

const Type *type_opaque(Types *types) {
  return intern(types, KIND_OPAQUE, ELEMENT_UNDEFINED, NULL, shape_unknown());
}

const Type *type_with_shape(Types *types, const Type *type, Shape shape) {
  if (!type)
    return NULL;
  if (type_is_tensor(type))
    return intern(types, type->kind, type->element, NULL, shape);
  return intern(types, type->kind, type->element, type_with_shape(types, type->inner, shape),
                shape_unknown());
}

const Type *type_innermost(const Type *type) {
  while (type && !type_is_tensor(type))
    type = type->inner;
  return type;
}

bool type_is_complete(const Type *type) {
  for (; type; type = type->inner) {
    if (type_is_tensor(type) || type->kind == KIND_OPAQUE)
      return type->element || type->kind == KIND_OPAQUE;
    if (type->kind == KIND_MAP && !type->element)
      return false;
  }
  return false;
}

bool types_conflict(const Type *a, const Type *b) {
  for (; a && b && a != b; a = a->inner, b = b->inner)
    if (a->kind != b->kind || (a->element && b->element && a->element != b->element))
      return true;
  return false;
}

bool type_shapes_conflict(const Type *a, const Type *b) {
  Shape left = type_shape(type_innermost(a)), right = type_shape(type_innermost(b));
  if (left.rank == RANK_UNKNOWN || right.rank == RANK_UNKNOWN)
    return false;
  if (left.rank != right.rank)
    return true;
  for (int i = 0; i < left.rank; i++)
    if (dim_is_number(left.dims[i]) && dim_is_number(right.dims[i]) && !dim_same(left.dims[i], right.dims[i]))
      return true;
  return false;
}

Dim dim_better(const Algebra *algebra, Dim a, Dim b) {
  if (dim_is_number(a) || !dim_is_known(b))
    return a;
  if (dim_is_number(b) || !dim_is_known(a))
    return b;
  return dim_origin(algebra, b) < dim_origin(algebra, a) ? b : a;
}

const Type *type_merge(Types *types, const Type *a, const Type *b) {
  if (!a || !b || a == b || a->kind != b->kind)
    return a ? a : b;
  Dim dims[LIMIT_RANK];
  Shape shape = type_shape(a->rank == RANK_UNKNOWN ? b : a);
  if (a->rank == b->rank) {
    for (int i = 0; i < a->rank; i++)
      dims[i] = dim_better(types->algebra, a->dims[i], b->dims[i]);
    shape.dims = dims;
  }
  return intern(types, a->kind, a->element ? a->element : b->element, type_merge(types, a->inner, b->inner),
                shape);
}

const Type *type_union(Types *types, const Type *a, const Type *b) {
  if (a == b)
    return a;
  if (!a || !b || a->kind != b->kind)
    return NULL;
  Dim dims[LIMIT_RANK];
  Shape shape = {dims, a->rank == b->rank ? a->rank : RANK_UNKNOWN};
  for (int i = 0; i < shape.rank; i++)
    dims[i] = dim_same(a->dims[i], b->dims[i]) ? a->dims[i] : dim_unknown();
  Element element = a->element == b->element ? a->element : ELEMENT_UNDEFINED;
  return intern(types, a->kind, element, type_union(types, a->inner, b->inner), shape);
}
