// Picks the schemas that `onnxcheck schema` prints, or says why there are none.
#include "schema/schema_file.h"

#include "base/suggest.h"

static bool is_in_domain(const Schema *schema, const char *domain) {
  return !domain || slice_is(schema_domain_key(slice_of(domain)), schema->domain);
}

static bool is_named(const Schema *schema, const char *name) {
  return !name || strcmp(schema->name, name) == 0;
}

// Without an opset, this leaves out only what a custom schema hides.
static bool is_in_force(const Schemas *schemas, const Schema *schema, int64_t opset) {
  return schema == schemas_find(schemas, slice_of(schema->domain), slice_of(schema->name),
                                opset ? opset : schema->since);
}

static const char *domain_text(const char *domain) {
  return domain && *domain ? domain : "ai.onnx";
}

// Of the matching schemas, the first by origin, then the one in the oldest opset; NULL if there is none.
static const Schema *oldest(const Schemas *schemas, const char *domain, const char *name) {
  const Schema *best = NULL;
  for (size_t id = 0; id < schemas_count(schemas); id++) {
    const Schema *schema = schemas_at(schemas, id);
    if (is_in_domain(schema, domain) && is_named(schema, name) &&
        (!best ||
         (schema->origin == best->origin ? schema->since < best->since : schema->origin < best->origin)))
      best = schema;
  }
  return best;
}

// Vendors repeat ONNX's names, and their own in the domains that their optimisers write.
static int precedence(const Schema *schema) {
  if (schema->origin == SCHEMA_STANDARD)
    return 0;
  if (schema->origin == SCHEMA_CUSTOM)
    return 1;
  return schema->origin == SCHEMA_RUNTIME_ONLY || strcmp(schema->domain, "com.microsoft") == 0 ? 2 : 3;
}

// The domain that a name alone stands for; NULL if there is no such operator.
static const char *domain_meant(const Schemas *schemas, const char *name) {
  const Schema *first = NULL;
  for (size_t id = 0; id < schemas_count(schemas); id++) {
    const Schema *schema = schemas_at(schemas, id);
    if (is_named(schema, name) && (!first || precedence(schema) < precedence(first)))
      first = schema;
  }
  return first ? first->domain : NULL;
}

static void explain_domain(const Schemas *schemas, const char *domain, Text *cause) {
  if (schemas_domain(schemas, slice_of(domain))) {
    text_format(cause, "domain '%s' has no operators", domain);
    return;
  }
  Suggestion suggestion = suggestion_for(slice_of(domain));
  for (size_t id = 0; id < schemas_count(schemas); id++)
    suggestion_offer(&suggestion, slice_of(domain_text(schemas_at(schemas, id)->domain)));
  text_format(cause, "unknown domain '%s'; ", domain);
  if (suggestion.best.data)
    text_format(cause, "did you mean '%s'?", suggestion.best.data);
  else
    text_add(cause, "a schema file can describe its operators");
}

static void explain_name(const Schemas *schemas, const char *domain, const char *name, Text *cause) {
  const Schema *elsewhere = oldest(schemas, NULL, name);
  if (elsewhere) {
    text_format(cause, "operator '%s' is in domain '%s', not '%s'", name, domain_text(elsewhere->domain),
                domain_text(domain));
    return;
  }
  Suggestion suggestion = suggestion_for(slice_of(name));
  for (size_t id = 0; id < schemas_count(schemas); id++)
    if (is_in_domain(schemas_at(schemas, id), domain))
      suggestion_offer(&suggestion, slice_of(schemas_at(schemas, id)->name));
  text_format(cause, "unknown operator '%s'", name);
  if (suggestion.best.data)
    text_format(cause, "; did you mean '%s'?", suggestion.best.data);
}

static void explain(const Schemas *schemas, const char *domain, const char *name, int64_t opset,
                    Text *error) {
  Text cause = {.heap = error->heap};
  const Schema *first = oldest(schemas, domain, name);
  if (domain && !oldest(schemas, domain, NULL))
    explain_domain(schemas, domain, &cause);
  else if (name && !first)
    explain_name(schemas, domain, name, &cause);
  else if (name)
    text_format(&cause, "operator '%s' is not in opset %lld; domain '%s' has it from opset %d", name,
                (long long)opset, domain_text(first->domain), (int)first->since);
  else if (first)
    text_format(&cause, "opset %lld has no operators; the first are in opset %d", (long long)opset,
                (int)first->since);
  text_add_printable(error, text_slice(&cause));
  text_free(&cause);
}

bool schemas_select(const Schemas *schemas, const char *domain, const char *name, int64_t opset,
                    void (*visit)(void *context, const Schema *schema), void *context, Text *error) {
  if (name && !domain)
    domain = domain_meant(schemas, name);
  bool has_any = false;
  for (size_t id = 0; id < schemas_count(schemas); id++) {
    const Schema *schema = schemas_at(schemas, id);
    if (is_in_domain(schema, domain) && is_named(schema, name) && is_in_force(schemas, schema, opset)) {
      visit(context, schema);
      has_any = true;
    }
  }
  if (!has_any)
    explain(schemas, domain, name, opset, error);
  return has_any;
}
