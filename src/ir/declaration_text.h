// Declared types, spelled as ir/type.h spells inferred ones.
#pragma once

#include "base/text.h"
#include "ir/declaration.h"

// As the specification spells it: "seq(tensor(float))". NULL if a part of it is missing.
const char *declared_name(Arena *arena, const DeclaredType *type);
// With shapes, for people: "float[batch,3]".
void declared_add_text(Text *text, const DeclaredType *type);
// The same, for "%s". Never NULL.
const char *declared_text(Arena *arena, const DeclaredType *type);
