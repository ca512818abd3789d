// Doubles in a model of narrower floats.
#include "lint/linter.h"

static Element element_of(const Linter *linter, const Value *value) {
  if (linter->table->facts)
    return type_element(value_type(linter->table, value));
  if (value->kind == VALUE_INITIALIZER)
    return tensor_element(value->initializer);
  const DeclaredType *type = value->declaration ? value->declaration->type : NULL;
  return type && type->kind == KIND_TENSOR ? element_from_number(type->element) : ELEMENT_UNDEFINED;
}

// A model that mostly computes in double does so on purpose.
static bool has_stray_float64(const Linter *linter) {
  size_t narrower = 0, doubles = 0;
  for (size_t i = 0; i < linter->model->values.count; i++) {
    Element element = element_of(linter, &linter->model->values.at[i]);
    narrower += element == ELEMENT_FLOAT || element == ELEMENT_FLOAT16 || element == ELEMENT_BFLOAT16;
    doubles += element == ELEMENT_DOUBLE;
  }
  return doubles && narrower > doubles;
}

void lint_stray_float64(const Linter *linter) {
  if (!has_stray_float64(linter))
    return;
  static const Lint lint = {.rule = RULE_STRAY_FLOAT64,
                            .noun = "value",
                            .singular = "is float64 in a model of narrower floats",
                            .plural = "are float64 in a model of narrower floats",
                            .help = "many accelerators have no float64: make the source float32 (NumPy "
                                    "arrays are float64 unless told otherwise)"};
  for (size_t i = 0; i < linter->model->values.count; i++) {
    const Value *value = &linter->model->values.at[i];
    if (element_of(linter, value) == ELEMENT_DOUBLE)
      lint_add(linter, &lint, place_of_value(value), value->name);
  }
}
