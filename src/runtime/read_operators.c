// Reading the operators of a profile.
#include <stdlib.h>

#include "base/suggest.h"
#include "runtime/builtin.h"

static const Schemas builtin_schemas;
static const char *const table_keys[] = {[TABLE_OPERATORS] = "operators", [TABLE_LIMITS] = "limits"};

// Starts from NULL.
static const Schema *next_version(const TargetOperator *op, const Schema *schema) {
  // Unlike schemas_next(), this finds the operators that only ONNX Runtime has in the default domain.
  const Schema *first = schema ? NULL : schemas_find(&builtin_schemas, op->domain, op->name, 1);
  return first ? first : schemas_next(&builtin_schemas, op->domain, op->name, schema ? schema->since : 0);
}

static bool has_parameter(const Schema *schema, const char *key) {
  return schema_parameter_for(schema, key) >= 0;
}

static bool has_attribute(const Schema *schema, const char *name) {
  return schema->origin != SCHEMA_STANDARD || schema_attribute(schema, slice_of(name));
}

bool profile_some_version_has(const ProfileReader *reader, const TargetOperator *op, const char *name,
                              bool (*has)(const Schema *, const char *)) {
  const Schema *schema = reader->target->is_builtin ? NULL : next_version(op, NULL);
  if (!schema)
    return true;
  while (schema && !has(schema, name))
    schema = next_version(op, schema);
  return schema != NULL;
}

static bool add_type(TypeSet *set, const char *name) {
  Element element = element_named(slice_of(name));
  if (element)
    set->elements[FORM_TENSOR] |= UINT64_C(1) << element;
  return element || type_set_add_named(set, slice_of(name));
}

static bool read_type_limit(ProfileReader *reader, const json_t *types, const char *key, TypeLimit *limit) {
  json_t *list;
  if (!json_file_member(reader->file, types, key, JSON_ARRAY, true, &list))
    return false;
  for (size_t i = 0; i < json_array_size(list); i++) {
    const char *name = json_string_value(json_array_get(list, i));
    if (!name || !add_type(&limit->allowed, name))
      return json_file_fail_at(reader->file, list, i,
                               "this is no type; write one as ONNX does: \"float\", \"double\", \"int8\", "
                               "\"seq(tensor(float16))\"");
  }
  limit->key = arena_string(reader->arena, slice_of(key));
  return limit->key != NULL;
}

static bool read_types(ProfileReader *reader, const TargetOperator *op, const json_t *object, Kernel *form) {
  json_t *types, *list;
  const char *key;
  if (!json_file_member(reader->file, object, "types", JSON_OBJECT, false, &types))
    return false;
  form->types.at = types ? ARENA_NEW(reader->arena, TypeLimit, json_object_size(types)) : NULL;
  json_object_foreach(types, key, list) {
    if (!profile_some_version_has(reader, op, key, has_parameter))
      return json_file_fail(reader->file, types, key,
                            "%s has no type parameter or operand '%s'; `onnxcheck schema %s` shows its own",
                            op->name.data, key, op->name.data);
    if (!form->types.at || !read_type_limit(reader, types, key, &form->types.at[form->types.count++]))
      return false;
  }
  return true;
}

static bool read_refused_values(ProfileReader *reader, const json_t *list, const char *attribute,
                                Kernel *form) {
  for (size_t i = 0; form->refused.at && i < json_array_size(list); i++) {
    const json_t *value = json_array_get(list, i);
    if (!json_is_string(value) && !json_is_number(value))
      return json_file_fail_at(reader->file, list, i, "a refused value must be a number or a string");
    form->refused.at[form->refused.count++] = (RefusedValue){
        arena_string(reader->arena, slice_of(attribute)),
        json_is_string(value) ? arena_string(reader->arena, slice_of(json_string_value(value))) : NULL,
        json_number_value(value)};
  }
  return !reader->arena->heap->exhausted;
}

static bool read_refused(ProfileReader *reader, const TargetOperator *op, const json_t *object,
                         Kernel *form) {
  json_t *refused, *list;
  const char *name;
  if (!json_file_member(reader->file, object, "refuses", JSON_OBJECT, false, &refused))
    return false;
  size_t count = 0;
  json_object_foreach(refused, name, list) {
    count += json_array_size(list);
  }
  form->refused.at = count ? ARENA_NEW(reader->arena, RefusedValue, count) : NULL;
  json_object_foreach(refused, name, list) {
    if (!profile_some_version_has(reader, op, name, has_attribute))
      return json_file_fail(reader->file, refused, name,
                            "%s has no attribute '%s'; `onnxcheck schema %s` shows its own", op->name.data,
                            name, op->name.data);
    if (reader->arena->heap->exhausted ||
        !json_file_member(reader->file, refused, name, JSON_ARRAY, true, &list) ||
        !read_refused_values(reader, list, name, form))
      return false;
  }
  return true;
}

// `object` may be `true`, which has no members.
static bool read_form(ProfileReader *reader, const TargetOperator *op, const json_t *object, Kernel *form) {
  static const char *const keys[] = {"since",      "until",    "types",   "inputs", "outputs",
                                     "attributes", "requires", "refuses", NULL};
  *form = (Kernel){.until = INT32_MAX, .most_inputs = UINT32_MAX, .most_outputs = UINT32_MAX};
  if (json_is_true(object))
    return true;
  if (!json_file_check_keys(reader->file, object, keys) ||
      !profile_read_count(reader, object, "since", &form->since) ||
      !profile_read_count(reader, object, "until", &form->until))
    return false;
  if (form->since > form->until)
    return json_file_fail(reader->file, object, "until", "'until' must not be below 'since'");
  return read_types(reader, op, object, form) &&
         profile_read_count(reader, object, "inputs", &form->most_inputs) &&
         profile_read_count(reader, object, "outputs", &form->most_outputs) &&
         profile_read_words(reader, object, "attributes", &form->attributes) &&
         profile_read_words(reader, object, "requires", &form->required) &&
         read_refused(reader, op, object, form);
}

static bool read_operator(ProfileReader *reader, const json_t *operators, const json_t *value,
                          TargetOperator *op) {
  op->is_withdrawn = json_is_false(value);
  if (op->is_withdrawn)
    return true;
  bool is_list = json_is_array(value);
  if (!is_list && !json_is_object(value) && !json_is_true(value))
    return json_file_fail(
        reader->file, operators, op->name.data,
        "'%s' must be true, false, a form such as {\"types\": {\"T\": [\"float\"]}}, or a list "
        "of forms",
        op->name.data);
  op->forms.count = is_list ? json_array_size(value) : 1;
  op->forms.at = op->forms.count ? ARENA_NEW(reader->arena, Kernel, op->forms.count) : NULL;
  for (size_t i = 0; i < op->forms.count; i++) {
    const json_t *form = is_list ? json_array_get(value, i) : value;
    if (is_list && !json_is_object(form))
      return json_file_fail_at(reader->file, value, i,
                               "a form is an object, such as {\"types\": {\"T\": [\"float\"]}}");
    if (!op->forms.at || !read_form(reader, op, form, &op->forms.at[i]))
      return false;
  }
  return true;
}

// To withdraw or limit a misspelt operator would silently keep the real one.
static bool check_spelling(ProfileReader *reader, const json_t *operators, const TargetOperator *op) {
  if (reader->target->is_builtin || next_version(op, NULL) ||
      (reader->target->base &&
       builtin_entry(reader->target->base->row, TABLE_OPERATORS, op->domain, op->name)))
    return true;
  Suggestion suggestion = suggestion_for(op->name);
  for (size_t id = 0; id < schemas_count(&builtin_schemas); id++) {
    const Schema *schema = schemas_at(&builtin_schemas, id);
    if (slice_is(op->domain, schema->domain))
      suggestion_offer(&suggestion, slice_of(schema->name));
  }
  return !suggestion.best.data ||
         json_file_fail(reader->file, operators, op->name.data, "unknown operator '%s'; did you mean '%s'?",
                        op->name.data, suggestion.best.data);
}

static Slice kept(ProfileReader *reader, Slice text) {
  return (Slice){arena_string(reader->arena, text), text.length};
}

static bool read_domain(ProfileReader *reader, Table table, const json_t *domains, const char *domain) {
  json_t *operators = json_object_get(domains, domain), *value;
  if (!json_is_object(operators) || schemas_next(&builtin_schemas, slice_of(""), slice_of(domain), 0))
    return json_file_fail(reader->file, domains, domain,
                          "'%s' holds domains, and those hold operators: {\"ai.onnx\": {\"Relu\": %s}}",
                          table_keys[table], table == TABLE_LIMITS ? "[]" : "true");
  if (!*domain && json_object_get(domains, "ai.onnx"))
    return json_file_fail(reader->file, domains, domain, "'' and 'ai.onnx' are one domain; keep one of them");
  Slice key = kept(reader, schema_domain_key(slice_of(domain)));
  const char *name;
  json_object_foreach(operators, name, value) {
    if (!reader->target->tables[table].at)
      return false;
    TargetOperator *op = &reader->target->tables[table].at[reader->target->tables[table].count++];
    *op = (TargetOperator){.domain = key, .name = kept(reader, slice_of(name))};
    if (!key.data || !op->name.data)
      return false;
    if (table == TABLE_LIMITS
            ? !profile_read_limits(reader, operators, value, op) || !check_spelling(reader, operators, op)
            : !read_operator(reader, operators, value, op) ||
                  (op->is_withdrawn && !check_spelling(reader, operators, op)))
      return false;
  }
  return true;
}

static bool read_table(ProfileReader *reader, Table table) {
  const char *domain;
  json_t *domains, *operators;
  if (!json_file_member(reader->file, reader->file->root, table_keys[table], JSON_OBJECT, false, &domains))
    return false;
  size_t count = 0;
  json_object_foreach(domains, domain, operators) {
    count += json_object_size(operators);
  }
  TargetOperators *entries = &reader->target->tables[table];
  *entries = (TargetOperators){count ? ARENA_NEW(reader->arena, TargetOperator, count) : NULL, 0};
  if (count && !entries->at)
    return false;
  json_object_foreach(domains, domain, operators) {
    if (!read_domain(reader, table, domains, domain))
      return false;
  }
  if (count)
    qsort(entries->at, count, sizeof(TargetOperator), target_operator_compare);
  return true;
}

bool profile_read_tables(ProfileReader *reader) {
  return read_table(reader, TABLE_OPERATORS) && read_table(reader, TABLE_LIMITS);
}
