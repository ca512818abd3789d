#include "ir/type.h"

static const char *element_text(const Type *type) {
  return type->element ? element_name(type->element) : "?";
}

void shape_add_text(Text *text, const Algebra *algebra, Shape shape) {
  text_add(text, shape.rank == RANK_UNKNOWN ? "[..." : "[");
  for (int i = 0; i < shape.rank; i++) {
    text_add(text, i ? "," : "");
    dim_add_text(text, algebra, shape.dims[i]);
  }
  text_add(text, "]");
}

// Without an algebra, shapes are left out.
static void add_type(Text *text, const Algebra *algebra, const Type *type) {
  if (!type) {
    text_add(text, "?");
    return;
  }
  bool is_bare = algebra && type->kind == KIND_TENSOR;
  if (!is_bare) {
    text_add(text, kind_name(type->kind));
    text_add(text, "(");
  }
  if (type_is_tensor(type)) {
    text_add(text, element_text(type));
    if (algebra)
      shape_add_text(text, algebra, type_shape(type));
  } else if (type->kind != KIND_OPAQUE) {
    if (type->kind == KIND_MAP)
      text_format(text, "%s,", element_text(type));
    add_type(text, algebra, type->inner);
  }
  text_add(text, is_bare ? "" : ")");
}

void type_add_name(Text *text, const Type *type) {
  add_type(text, NULL, type);
}

void type_add_text(Text *text, const Algebra *algebra, const Type *type) {
  add_type(text, algebra, type);
}
