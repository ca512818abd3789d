#include "schema/type_set.h"

#include "base/macros.h"

_Static_assert(ELEMENT_COUNT <= 64, "a TypeSet has one 64-bit word for each form");

enum { MOST_LAYERS = 3 };

typedef struct {
  const char *opening, *closing; // around the element's name
  const char *noun;              // for "any ..."
  TypeKind layers[MOST_LAYERS];  // from the outside in, down to a tensor
  Element key;                   // of the map among them
} Wrapping;

// clang-format off
static const Wrapping forms[FORM_COUNT] = {
  [FORM_TENSOR] = {"tensor(", ")", "tensor", .layers = {KIND_TENSOR}},
  [FORM_SPARSE_TENSOR] = {"sparse_tensor(", ")", "sparse tensor", .layers = {KIND_SPARSE_TENSOR}},
  [FORM_SEQUENCE] = {"seq(tensor(", "))", "sequence", .layers = {KIND_SEQUENCE, KIND_TENSOR}},
  [FORM_OPTIONAL] = {"optional(tensor(", "))", "optional tensor", .layers = {KIND_OPTIONAL, KIND_TENSOR}},
  [FORM_OPTIONAL_SEQUENCE] = {"optional(seq(tensor(", ")))", "optional sequence",
                              .layers = {KIND_OPTIONAL, KIND_SEQUENCE, KIND_TENSOR}},
  [FORM_INT64_MAP] = {"map(int64, ", ")", "map from int64", {KIND_MAP, KIND_TENSOR}, ELEMENT_INT64},
  [FORM_STRING_MAP] = {"map(string, ", ")", "map from string", {KIND_MAP, KIND_TENSOR}, ELEMENT_STRING},
  [FORM_SEQUENCE_OF_INT64_MAP] = {"seq(map(int64, ", "))", "sequence of maps from int64",
                                  {KIND_SEQUENCE, KIND_MAP, KIND_TENSOR}, ELEMENT_INT64},
  [FORM_SEQUENCE_OF_STRING_MAP] = {"seq(map(string, ", "))", "sequence of maps from string",
                                   {KIND_SEQUENCE, KIND_MAP, KIND_TENSOR}, ELEMENT_STRING},
};
// clang-format on

static uint64_t bit(Element element) {
  return UINT64_C(1) << element;
}

static bool form_allows(const Wrapping *form, uint64_t elements, const Type *type) {
  for (size_t depth = 0; type && depth < MOST_LAYERS; depth++, type = type->inner) {
    if (type->kind != form->layers[depth])
      return false;
    if (type_is_tensor(type))
      return !type->element || (elements & bit(type->element));
    if (type->kind == KIND_MAP && type->element && type->element != form->key)
      return false;
  }
  return true;
}

bool type_set_allows(const TypeSet *set, const Type *type) {
  if (!type)
    return true;
  if (type->kind == KIND_TENSOR && type->element)
    return set->elements[FORM_TENSOR] & bit(type->element);
  for (TypeForm form = 0; form < FORM_COUNT; form++)
    if (set->elements[form] && form_allows(&forms[form], set->elements[form], type))
      return true;
  return false;
}

static const Type *form_type(const Wrapping *form, size_t depth, Element element, Types *types) {
  switch (form->layers[depth]) {
  case KIND_SEQUENCE:
    return type_sequence(types, form_type(form, depth + 1, element, types));
  case KIND_OPTIONAL:
    return type_optional(types, form_type(form, depth + 1, element, types));
  case KIND_MAP:
    return type_map(types, form->key, form_type(form, depth + 1, element, types));
  case KIND_SPARSE_TENSOR:
    return type_sparse_tensor(types, element, shape_unknown());
  default:
    return type_tensor(types, element, shape_unknown());
  }
}

const Type *type_set_only(const TypeSet *set, Types *types) {
  TypeForm only = FORM_COUNT;
  for (TypeForm form = 0; form < FORM_COUNT; form++) {
    uint64_t elements = set->elements[form];
    if (!elements)
      continue;
    if (only != FORM_COUNT || (elements & (elements - 1)))
      return NULL;
    only = form;
  }
  if (only == FORM_COUNT)
    return NULL;
  return form_type(&forms[only], 0, (Element)__builtin_ctzll(set->elements[only]), types);
}

// Takes `word` off the front of `rest`. Spaces count on neither side.
static bool take(Slice *rest, const char *word) {
  size_t used = 0;
  for (;; word++) {
    while (used < rest->length && rest->data[used] == ' ')
      used++;
    if (!*word)
      break;
    if (*word != ' ' && (used == rest->length || rest->data[used++] != *word))
      return false;
  }
  *rest = (Slice){rest->data + used, rest->length - used};
  return true;
}

// The element type of `name`, if that has the form.
static Element element_in_form(const Wrapping *form, Slice name) {
  if (!take(&name, form->opening))
    return ELEMENT_UNDEFINED;
  // Both map(int64, float) and map(int64,tensor(float)) are in use.
  bool is_wrapped = form->key && take(&name, "tensor(");
  Slice word = {name.data, 0};
  while (word.length < name.length && name.data[word.length] != ')' && name.data[word.length] != ' ')
    word.length++;
  Slice rest = {name.data + word.length, name.length - word.length};
  bool is_closed = (!is_wrapped || take(&rest, ")")) && take(&rest, form->closing) && !rest.length;
  return is_closed ? element_named(word) : ELEMENT_UNDEFINED;
}

bool type_set_add_named(TypeSet *set, Slice name) {
  for (TypeForm form = 0; form < FORM_COUNT; form++) {
    Element element = element_in_form(&forms[form], name);
    if (element) {
      set->elements[form] |= bit(element);
      return true;
    }
  }
  return false;
}

static void type_form_add_name(Text *text, TypeForm form, Element element) {
  text_format(text, "%s%s%s", forms[form].opening, element_name(element), forms[form].closing);
}

// The order in which people list element types. Any that is missing here comes last.
static const Element reading_order[] = {
    ELEMENT_FLOAT16, ELEMENT_BFLOAT16, ELEMENT_FLOAT, ELEMENT_DOUBLE, ELEMENT_INT8,
    ELEMENT_INT16,   ELEMENT_INT32,    ELEMENT_INT64, ELEMENT_UINT8,  ELEMENT_UINT16,
    ELEMENT_UINT32,  ELEMENT_UINT64,   ELEMENT_BOOL,  ELEMENT_STRING,
};

static Element first_to_read(uint64_t elements) {
  for (size_t i = 0; i < COUNT_OF(reading_order); i++)
    if (elements & bit(reading_order[i]))
      return reading_order[i];
  return (Element)__builtin_ctzll(elements);
}

// "a, b or c"
static void add_elements(Text *text, uint64_t elements) {
  while (elements) {
    Element element = first_to_read(elements);
    elements &= ~bit(element);
    text_add(text, element_name(element));
    if (elements)
      text_add(text, elements & (elements - 1) ? ", " : " or ");
  }
}

static void add_form(Text *text, TypeForm form, uint64_t elements) {
  uint64_t missing = (bit(ELEMENT_COUNT) - bit(ELEMENT_FLOAT)) & ~elements;
  if (__builtin_popcountll(missing) < __builtin_popcountll(elements)) {
    text_format(text, "any %s%s", forms[form].noun, missing ? " except " : "");
    add_elements(text, missing);
    return;
  }
  text_add(text, form == FORM_TENSOR ? "" : forms[form].opening);
  add_elements(text, elements);
  text_add(text, form == FORM_TENSOR ? "" : forms[form].closing);
}

void type_set_add_text(Text *text, const TypeSet *set) {
  bool is_first = true;
  for (TypeForm form = 0; form < FORM_COUNT; form++) {
    if (!set->elements[form])
      continue;
    text_add(text, is_first ? "" : "; or ");
    add_form(text, form, set->elements[form]);
    is_first = false;
  }
  text_add(text, is_first ? "no type" : "");
}

bool type_set_next(const TypeSet *set, size_t *position, Text *name) {
  while (*position < (size_t)FORM_COUNT * ELEMENT_COUNT) {
    size_t form = *position / ELEMENT_COUNT, element = (*position)++ % ELEMENT_COUNT;
    if (set->elements[form] >> element & 1) {
      type_form_add_name(name, (TypeForm)form, (Element)element);
      return true;
    }
  }
  return false;
}
