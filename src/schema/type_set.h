// The sets of types that schemas and kernels allow.
#pragma once

#include "ir/type.h"

// The ways in which the specification wraps an element type E.
typedef enum {
  FORM_TENSOR,                 // tensor(E)
  FORM_SPARSE_TENSOR,          // sparse_tensor(E)
  FORM_SEQUENCE,               // seq(tensor(E))
  FORM_OPTIONAL,               // optional(tensor(E))
  FORM_OPTIONAL_SEQUENCE,      // optional(seq(tensor(E)))
  FORM_INT64_MAP,              // map(int64, E)
  FORM_STRING_MAP,             // map(string, E)
  FORM_SEQUENCE_OF_INT64_MAP,  // seq(map(int64, E))
  FORM_SEQUENCE_OF_STRING_MAP, // seq(map(string, E))
  FORM_COUNT
} TypeForm;

typedef struct {
  uint64_t elements[FORM_COUNT]; // a bit for each Element
} TypeSet;

// Whether the type may be in the set: what is unknown of it counts in its favour.
bool type_set_allows(const TypeSet *set, const Type *type);
// The set's one type, with an unknown shape; NULL if it has several.
const Type *type_set_only(const TypeSet *set, Types *types);
// Adds a type spelled as in the specification; false if it is none of the forms.
bool type_set_add_named(TypeSet *set, Slice name);
// Adds the next member, as the specification spells it. Start with 0; false after the last.
bool type_set_next(const TypeSet *set, size_t *position, Text *name);
// Briefly, for messages: "float16, float or double", "any tensor".
void type_set_add_text(Text *text, const TypeSet *set);
