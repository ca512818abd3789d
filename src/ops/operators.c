#include "ops/operators.h"

typedef struct {
  const Family *family;
  bool computes_elements;
} Listing;

static const Listing listings[] = {
#define FAMILY(name) {&name##_family, false},
#define ELEMENTS(name) {&name##_family, true},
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

static const Operator *find_named(const char *domain, const char *name, bool computes_elements) {
  for (size_t i = 0; i < COUNT_OF(listings); i++) {
    const Family *family = listings[i].family;
    if (listings[i].computes_elements != computes_elements || strcmp(family->domain, domain) != 0)
      continue;
    for (const Operator *entry = family->operators; entry < family->operators + family->count; entry++)
      if (entry->name[0] == name[0] && strcmp(entry->name, name) == 0)
        return entry;
  }
  return NULL;
}

const Operator *operator_find(const Schema *schema, bool computes_elements) {
  if (schema->origin == SCHEMA_CUSTOM)
    return NULL;
  for (size_t i = 0; schema->origin != SCHEMA_STANDARD && i < COUNT_OF(synonyms); i++)
    if (strcmp(synonyms[i].name, schema->name) == 0 && strcmp(synonyms[i].domain, schema->domain) == 0)
      return find_named("", synonyms[i].standard, computes_elements);
  return find_named(schema->domain, schema->name, computes_elements);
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

OperatorRules operator_rules(const Schema *schema) {
  const Operator *shapes = operator_find(schema, false), *elements = operator_find(schema, true);
  return (OperatorRules){shapes ? shapes->code : NULL, elements ? elements->code : NULL, true,
                         attributes_stand_alone(schema)};
}
