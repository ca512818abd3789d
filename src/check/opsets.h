// The opset imports of a model or function.
#pragma once

#include "check/checker.h"

// The import of a domain that is in force: the one with the highest version.
typedef struct Import {
  const OpsetImport *source;
  int32_t opset;       // 0 if the version is none that an opset can have
  int32_t model_opset; // in a function, the version that the rest of the model has; else `opset`
  bool is_used;
  bool has_empty_spelling; // the default domain is imported as ""
  bool is_later;           // than any opset of ONNX that is known
} Import;

typedef struct {
  const OpsetImports *sources;
  Place owner;
} Imports;

// Puts the imports in force, until they are left. Their faults are reported then, when their uses are known.
Imports imports_enter(Checker *checker, const OpsetImports *sources, Place owner);
void imports_leave(Checker *checker, const Imports *imports);

// The one name of a domain.
static inline const Name *domain_key(const Checker *checker, const Name *domain) {
  return domain_is_default(domain) ? checker->empty_name : domain;
}

// For messages.
static inline const char *domain_text(const Name *domain) {
  return domain->length ? domain->text : "ai.onnx";
}

// NULL, with a finding, if the node's domain is not imported.
const Import *import_for_node(Checker *checker, const Node *node);
// Checks that a node of a function means the same at the function's opset and at the model's.
void check_opset_agreement(Checker *checker, const Node *node, const Import *import);
