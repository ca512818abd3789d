#include "ir/declaration_text.h"

#include <inttypes.h>

#include "base/limits.h"

static void add_shape(Text *text, const DeclaredType *type) {
  text_add(text, "[");
  for (size_t i = 0; i < type->dims.count && i < LIMIT_RANK; i++) {
    const DeclaredDim *dim = &type->dims.at[i];
    text_add(text, i ? "," : "");
    if (dim->has_size)
      text_format(text, "%" PRId64, dim->size);
    else
      text_add(text, dim->symbol && dim->symbol->length ? dim->symbol->text : "?");
  }
  text_add(text, !type->has_shape ? "...]" : type->dims.count > LIMIT_RANK ? ",...]" : "]");
}

// Returns whether no part is missing.
static bool add_type(Text *text, const DeclaredType *type, bool has_shapes) {
  if (!type || type->kind == KIND_NONE) {
    text_add(text, "?");
    return false;
  }
  bool is_bare = has_shapes && type->kind == KIND_TENSOR;
  bool is_tensor = kind_is_tensor(type->kind);
  Element element = element_from_number(type->element);
  if (!is_bare)
    text_format(text, "%s(", kind_name(type->kind));
  if (is_tensor || type->kind == KIND_MAP)
    text_format(text, "%s%s", element ? element_name(element) : "?", is_tensor ? "" : ",");
  if (is_tensor && has_shapes)
    add_shape(text, type);
  bool has_inner = is_tensor || type->kind == KIND_OPAQUE || add_type(text, type->inner, has_shapes);
  text_add(text, is_bare ? "" : ")");
  return has_inner && (element || !(is_tensor || type->kind == KIND_MAP));
}

const char *declared_name(Arena *arena, const DeclaredType *type) {
  Text text = {.heap = arena->heap};
  bool is_whole = add_type(&text, type, false);
  const char *name = text_finish(&text, arena);
  return is_whole ? name : NULL;
}

void declared_add_text(Text *text, const DeclaredType *type) {
  add_type(text, type, true);
}

const char *declared_text(Arena *arena, const DeclaredType *type) {
  Text text = {.heap = arena->heap};
  declared_add_text(&text, type);
  return text_finish(&text, arena);
}
