#include "ops/operators.h"

typedef struct {
  const Family *family;
  Task task;
} Listing;

static const Listing listings[] = {
#define FAMILY(name) {&name##_family, FINDS_SHAPES},
#define ELEMENTS(name) {&name##_family, FINDS_ELEMENTS},
#define EXTENTS(name) {&name##_family, FINDS_EXTENTS},
#include "ops/families.def"
};

// ONNX Runtime's operators that have a standard one's rule.
static const struct {
  const char *domain, *name, *standard;
} synonyms[] = {
    {"", "DynamicSlice", "Slice"},
    {"com.microsoft", "FusedGemm", "Gemm"},
    {"com.microsoft", "GatherND", "GatherND"},
    {"com.microsoft", "GridSample", "GridSample"},
    {"com.microsoft", "Trilu", "Trilu"},
};

static const Operator *find_named(const char *domain, const char *name, Task task) {
  for (size_t i = 0; i < COUNT_OF(listings); i++) {
    const Family *family = listings[i].family;
    if (listings[i].task != task || strcmp(family->domain, domain) != 0)
      continue;
    for (const Operator *entry = family->operators; entry < family->operators + family->count; entry++)
      if (entry->name[0] == name[0] && strcmp(entry->name, name) == 0)
        return entry;
  }
  return NULL;
}

const Operator *operator_find(const Schema *schema, Task task) {
  if (schema->origin == SCHEMA_CUSTOM)
    return NULL;
  for (size_t i = 0; schema->origin != SCHEMA_STANDARD && i < COUNT_OF(synonyms); i++)
    if (strcmp(synonyms[i].name, schema->name) == 0 && strcmp(synonyms[i].domain, schema->domain) == 0)
      return find_named("", synonyms[i].standard, task);
  return find_named(schema->domain, schema->name, task);
}

// The rules of these compare attributes with each other, and never with an input's shape.
static bool attributes_stand_alone(const Schema *schema) {
  static const char *const names[] = {"CastMap",
                                      "DictVectorizer",
                                      "FeatureVectorizer",
                                      "Gradient",
                                      "Imputer",
                                      "LabelEncoder",
                                      "LinearClassifier",
                                      "LinearRegressor",
                                      "OneHotEncoder",
                                      "RegexFullMatch",
                                      "SVMClassifier",
                                      "SVMRegressor",
                                      "Scaler",
                                      "TfIdfVectorizer",
                                      "TreeEnsemble",
                                      "TreeEnsembleClassifier",
                                      "TreeEnsembleRegressor",
                                      "ZipMap"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (strcmp(names[i], schema->name) == 0)
      return true;
  return false;
}

static OperatorRule code_for(const Schema *schema, Task task) {
  const Operator *entry = operator_find(schema, task);
  return entry ? entry->code : NULL;
}

OperatorRules operator_rules(const Schema *schema) {
  return (OperatorRules){code_for(schema, FINDS_SHAPES),
                         code_for(schema, FINDS_ELEMENTS),
                         code_for(schema, FINDS_EXTENTS),
                         work_rule(schema),
                         true,
                         attributes_stand_alone(schema)};
}
