// Gives the generated rows in tables/ their meaning.
#include "schema/builtin.h"

#include "base/macros.h"

#include "schema/tables/domains.gen.inc"

#define E(element) (UINT64_C(1) << ELEMENT_##element)
#include "schema/tables/types.gen.inc"

// clang-format off
#define SINGLE(name, type) {name, type, .option = OPERAND_SINGLE}
#define OPTIONAL(name, type) {name, type, .option = OPERAND_OPTIONAL}
#define VARIADIC(name, type) {name, type, .option = OPERAND_VARIADIC}
#define MIXED(name, type) {name, type, .option = OPERAND_VARIADIC, .is_heterogeneous = true}
#include "schema/tables/operands.gen.inc"

#define DEFAULT(member, list) .has_default = true, .default_value = {.member = (list), .count = COUNT_OF(list)}
#define VALUES(member, list, listed, all) .listed_count = (listed), .allowed = {.member = (list), .count = (all)}
#include "schema/tables/attributes.gen.inc"

#define OPERANDS_IN_COUNTS(list, fewest, most, counts) {list, COUNT_OF(list), fewest, most, counts}
#define OPERANDS(list, fewest, most) OPERANDS_IN_COUNTS(list, fewest, most, 0)
#define NO_OPERANDS {0}
#define TYPES(list) .types = (list), .type_count = COUNT_OF(list)
#define ATTRIBUTES(list) .attributes = (list), .attribute_count = COUNT_OF(list)
// clang-format on

// The compiler numbers the rows, so that a new one changes no other.
enum {
#define SCHEMA(domain, name, since, ...) ID_##domain##_##name##_##since,
#include "schema/tables/schemas.gen.inc"
#undef SCHEMA
};

static const Schema schemas[] = {
#define SCHEMA(domain, name, since, its_origin, ...) \
  {DOMAIN_##domain, #name, since, ID_##domain##_##name##_##since, __VA_ARGS__, .origin = SCHEMA_##its_origin},
#include "schema/tables/schemas.gen.inc"
#undef SCHEMA
};

const Builtin builtin = {schemas, COUNT_OF(schemas), domains, COUNT_OF(domains)};

bool schemas_is_experimental(Slice domain, Slice name) {
  if (schema_domain_key(domain).length)
    return false;
  for (size_t i = 0; i < COUNT_OF(experimental_operators); i++)
    if (slice_is(name, experimental_operators[i]))
      return true;
  return false;
}

const char *schemas_onnx_release(void) {
  return ONNX_RELEASE;
}

int64_t schemas_newest_ir(void) {
  return NEWEST_IR;
}
