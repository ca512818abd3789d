// Operator schemas, as the API shows them.
#include "api/checker.h"
#include "api/result.h"
#include "schema/schema_file.h"

typedef struct {
  Arena *arena;
  const onnxcheck_schema **end; // of the list
} SchemaListing;

static const char *const *type_names(Arena *arena, const TypeSet *set) {
  size_t count = 0;
  for (TypeForm form = 0; form < FORM_COUNT; form++)
    count += (size_t)__builtin_popcountll(set->elements[form]);
  const char **names = ARENA_NEW(arena, const char *, count + 1);
  Text name = {.heap = arena->heap};
  for (size_t i = 0, at = 0; names && type_set_next(set, &at, &name); i++)
    names[i] = text_finish(&name, arena);
  return names;
}

static const onnxcheck_formal *list_formals(Arena *arena, const Schema *schema,
                                            const OperandSchemas *operands) {
  const onnxcheck_formal *list = NULL;
  for (size_t i = operands->count; i--;) {
    const OperandSchema *operand = &operands->at[i];
    const TypeParameter *parameter = &schema->types[operand->type];
    const char *const *type = parameter->name ? &parameter->name : type_names(arena, parameter->allowed);
    PREPEND(arena, list, onnxcheck_formal, operand->name, type ? *type : NULL,
            operand->option == OPERAND_OPTIONAL, operand->option == OPERAND_VARIADIC);
  }
  return list;
}

static const onnxcheck_constants *constants_of(Arena *arena, AttributeType type, Constants constants) {
  onnxcheck_constants shown = {constants.count, type == ATTRIBUTE_INT ? constants.integers : NULL,
                               type == ATTRIBUTE_FLOAT ? constants.reals : NULL,
                               type == ATTRIBUTE_STRING ? constants.strings : NULL};
  return arena_copy(arena, &shown, 1, sizeof shown);
}

static const onnxcheck_attribute *list_attributes(Arena *arena, const Schema *schema) {
  const onnxcheck_attribute *list = NULL;
  for (size_t i = schema->attribute_count; i--;) {
    const AttributeSchema *attribute = &schema->attributes[i];
    AttributeType type = attribute->type, item = schema_constant_type(type);
    bool is_list = (type >= ATTRIBUTE_FLOATS && type <= ATTRIBUTE_GRAPHS) ||
                   type == ATTRIBUTE_SPARSE_TENSORS || type == ATTRIBUTE_TYPE_PROTOS;
    PREPEND(arena, list, onnxcheck_attribute, attribute->name, attribute->description,
            attribute_type_name(type), is_list, attribute->is_required,
            attribute->has_default ? constants_of(arena, item, attribute->default_value) : NULL,
            attribute->listed_count ? constants_of(arena, item, schema_listed_values(attribute)) : NULL);
  }
  return list;
}

static void list_schema(void *context, const Schema *schema) {
  SchemaListing *listing = context;
  Arena *arena = listing->arena;
  onnxcheck_schema *shown = ARENA_NEW(arena, onnxcheck_schema, 1);
  if (!shown)
    return;
  Text link = {.heap = arena->heap};
  schema_add_link(&link, schema);
  *shown = (onnxcheck_schema){.domain = schema->domain,
                              .name = schema->name,
                              .link = link.bytes.count ? text_finish(&link, arena) : NULL,
                              .since = schema->since,
                              .is_deprecated = schema->is_deprecated,
                              .is_runtime_only = schema->origin == SCHEMA_RUNTIME_ONLY,
                              .inputs = list_formals(arena, schema, &schema->inputs),
                              .outputs = list_formals(arena, schema, &schema->outputs),
                              .attributes = list_attributes(arena, schema)};
  for (size_t i = schema->type_count; i--;)
    if (schema->types[i].name)
      PREPEND(arena, shown->constraints, onnxcheck_constraint, schema->types[i].name,
              type_names(arena, schema->types[i].allowed));
  *listing->end = shown;
  listing->end = &shown->next;
}

onnxcheck_status onnxcheck_list_schemas(onnxcheck_checker *checker, const char *domain, const char *name,
                                        int64_t opset, const onnxcheck_schema **schemas) {
  arena_reset(&checker->descriptions);
  *schemas = NULL;
  bool has_any = schemas_select(&checker->schemas, domain, name, opset, list_schema,
                                &(SchemaListing){&checker->descriptions, schemas}, &checker->cause);
  *schemas = checker->heap.exhausted ? NULL : *schemas;
  return checker_conclude(checker, has_any ? ONNXCHECK_OK : ONNXCHECK_BAD_SETTING);
}
