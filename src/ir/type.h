// The types that inference works with. They are interned, so equal types are the same pointer.
// NULL is the unknown type, and every function here takes it.
#pragma once

#include "ir/algebra.h"
#include "ir/declaration.h"

enum { RANK_UNKNOWN = -1 };

// A view of dimensions. A scalar has rank 0.
typedef struct {
  const Dim *dims;
  int rank; // RANK_UNKNOWN, or at most LIMIT_RANK
} Shape;

typedef struct Type {
  const struct Type *inner; // what a sequence, map or optional holds
  uint16_t kind;            // TypeKind, never KIND_NONE
  uint16_t element;         // Element: a tensor's, or a map's key; ELEMENT_UNDEFINED if unknown
  int32_t rank;             // RANK_UNKNOWN for all but tensors
  Dim dims[];
} Type;

typedef struct {
  Algebra *algebra;
  Names interned; // the bytes of each name are a Type
} Types;

// False when memory runs out.
bool types_start(Types *types, Arena *arena);

const Type *type_tensor(Types *types, Element element, Shape shape);
const Type *type_sparse_tensor(Types *types, Element element, Shape shape);
const Type *type_sequence(Types *types, const Type *inner);
const Type *type_optional(Types *types, const Type *inner);
const Type *type_map(Types *types, Element key, const Type *inner);
const Type *type_opaque(Types *types);
// The same type, with another shape for its innermost tensor.
const Type *type_with_shape(Types *types, const Type *type, Shape shape);

static inline Shape shape_unknown(void) {
  return (Shape){NULL, RANK_UNKNOWN};
}

static inline Shape shape_scalar(void) {
  return (Shape){NULL, 0};
}

// A negative axis counts from the end. Unknown if the shape has no such axis.
static inline Dim shape_dim(Shape shape, int64_t axis) {
  axis += axis < 0 ? shape.rank : 0;
  return axis >= 0 && axis < shape.rank ? shape.dims[axis] : dim_unknown();
}

// It counts up from 0.
static inline uint32_t type_id(const Type *type) {
  return ((const Name *)(const void *)((const char *)type - offsetof(Name, bytes)))->id;
}

static inline bool type_is_tensor(const Type *type) {
  return type && kind_is_tensor(type->kind);
}

// Unknown for all but tensors.
static inline Shape type_shape(const Type *type) {
  return type ? (Shape){type->dims, type->rank} : shape_unknown();
}

static inline Element type_element(const Type *type) {
  return type_is_tensor(type) ? (Element)type->element : ELEMENT_UNDEFINED;
}

// The tensor inside any sequences, maps and optionals; NULL if it is unknown.
const Type *type_innermost(const Type *type);
// Whether every kind and element type is known.
bool type_is_complete(const Type *type);
// Whether the known kinds or element types differ. Shapes play no part.
bool types_conflict(const Type *a, const Type *b);
// Whether the innermost tensors' known ranks or numbers differ.
bool type_shapes_conflict(const Type *a, const Type *b);

// Of two descriptions of one dimension, the one that says more; `a` if they say as much.
Dim dim_better(const Algebra *algebra, Dim a, Dim b);
// What is known of a value that has both types. Where they conflict, `a` wins.
const Type *type_merge(Types *types, const Type *a, const Type *b);
// What is known of a value that has one type or the other.
const Type *type_union(Types *types, const Type *a, const Type *b);

// As the specification spells it: "seq(tensor(float))".
void type_add_name(Text *text, const Type *type);
// With shapes, for people: "float[batch,3]", "float[]" for a scalar, "float[...]" for an unknown rank.
void type_add_text(Text *text, const Algebra *algebra, const Type *type);
void shape_add_text(Text *text, const Algebra *algebra, Shape shape);
