#include "check/function.h"

#include "check/graph.h"
#include "check/operator.h"
#include "check/opsets.h"

const Function *function_named(const Checker *checker, const Name *domain, const Name *name,
                               const Name *overload) {
  const Function *first = pair_get(&checker->functions, domain, name);
  if (!first || !overload || first->overload == overload)
    return first;
  return pair_get(&checker->functions, first, overload);
}

static const Function *file_under(Checker *checker, const void *first, const void *second,
                                  Function *function) {
  void **slot = pair_slot(&checker->functions, first, second);
  if (slot && !*slot)
    *slot = function;
  return slot ? *slot : function;
}

// Returns the function that has its domain, name and overload: this one, unless another had them first.
static const Function *add_function(Checker *checker, Function *function) {
  const Function *first =
      file_under(checker, domain_key(checker, function->domain), function->name, function);
  return first->overload == function->overload ? first
                                               : file_under(checker, first, function->overload, function);
}

static void reserve_maps(Checker *checker) {
  const Model *model = checker->model;
  size_t parameters = 0;
  for (size_t i = 0; i < model->functions.count; i++)
    parameters += model->functions.at[i].attributes.count + model->functions.at[i].defaults.count;
  map_reserve(&checker->functions, model->functions.count);
  map_reserve(&checker->parameters, parameters);
}

void index_functions(Checker *checker) {
  reserve_maps(checker);
  for (size_t i = 0; i < checker->model->functions.count; i++) {
    Function *function = &checker->model->functions.at[i];
    const Function *first = add_function(checker, function);
    if (first == function)
      continue;
    findings_add(checker->findings, RULE_DUPLICATE_FUNCTION, place_of_graph(function->body),
                 "function '%s' of domain '%s' is already defined, by functions[%u]", function->name->text,
                 domain_text(function->domain), first->body->position);
    findings_about(checker->findings, function->name->text);
    findings_relate(checker->findings, RELATED_DEFINITION, place_of_graph(first->body));
    findings_help(checker->findings, "remove one, or give them different names or overloads");
  }
}

Parameter *function_parameter(const Checker *checker, const Function *function, const Name *name) {
  return pair_get(&checker->parameters, function, name);
}

void help_with_parameter(Checker *checker, const Function *function, const Name *unknown) {
  Suggestion suggestion = suggestion_for(name_slice(unknown));
  bool has_budget = true;
  for (size_t i = 0; has_budget && i < function->attributes.count; i++)
    has_budget = offer_within_budget(checker, &suggestion, name_slice(function->attributes.at[i]));
  for (size_t i = 0; has_budget && i < function->defaults.count; i++)
    has_budget = offer_within_budget(checker, &suggestion, name_slice(function->defaults.at[i].name));
  if (!help_with_suggestion(checker, &suggestion))
    findings_help(checker->findings, "add it to the function's attributes, or remove it from the node");
}

static void declare(Checker *checker, const Function *function, const Name *name,
                    const Attribute *default_value, Place place) {
  void **slot = pair_slot(&checker->parameters, function, name);
  if (!slot)
    return;
  Parameter *first = *slot;
  if (!first) {
    *slot = arena_copy(&checker->arena, &(Parameter){.name = name, .default_value = default_value}, 1,
                       sizeof(Parameter));
    return;
  }
  bool is_mixed = default_value && !first->default_value;
  findings_add(checker->findings, RULE_INVALID_FUNCTION_SIGNATURE, place,
               "function '%s' lists attribute '%s' %s", function->name->text, name->text,
               is_mixed ? "both with and without a default" : "more than once");
  findings_about(checker->findings, function->name->text);
  findings_help(checker->findings, "list it once: in attribute_proto if it has a default, else in attribute");
  if (default_value)
    tolerate(checker);
  if (is_mixed)
    first->default_value = default_value;
}

static Place place_of_default(const Function *function, size_t position) {
  return place_item(place_of_graph(function->body), "attribute_proto", position);
}

static void check_signature_fields(Checker *checker, const Function *function) {
  Findings *findings = checker->findings;
  Place place = place_of_graph(function->body);
  if (!function->name->length) {
    findings_add(findings, RULE_MISSING_NAME, place, "the function has no name");
    findings_help(findings, "name it as its calls do in op_type");
  } else if (domain_is_default(function->domain)) {
    findings_add(findings, RULE_FUNCTION_IN_DEFAULT_DOMAIN, place,
                 "function '%s' %s the default domain, which belongs to ONNX", function->name->text,
                 function->has_domain ? "is in" : "states no domain, so it is in");
    findings_about(findings, function->name->text);
    findings_help(findings, "give it, and its calls, a domain of your own");
    if (function->has_domain)
      tolerate(checker);
  }
  for (size_t i = 0; i < function->attributes.count; i++)
    declare(checker, function, function->attributes.at[i], NULL, place_item(place, "attribute", i));
  for (size_t i = 0; i < function->defaults.count; i++) {
    const Attribute *attribute = &function->defaults.at[i];
    if (!check_attribute_form(checker, attribute, place_of_default(function, i)))
      tolerate(checker);
    declare(checker, function, attribute->name, attribute, place_of_default(function, i));
  }
}

// A default graph lands somewhere in the body, so it is walked with all the body's values in scope.
static void check_defaults(Checker *checker, OpenGraph *body, const Function *function) {
  for (size_t i = 0; i < function->defaults.count; i++)
    check_attribute_contents(checker, body, NULL, &function->defaults.at[i], place_of_default(function, i));
}

void check_function(Checker *checker, Function *function) {
  size_t first_value = checker->model->values.count;
  check_signature_fields(checker, function);
  Imports imports = imports_enter(checker, &function->opsets, place_of_graph(function->body));
  OpenGraph walk;
  if (graph_enter(checker, &walk, NULL, function->body)) {
    check_defaults(checker, &walk, function);
    graph_leave(checker, &walk);
  }
  report_undefined(checker, first_value);
  imports_leave(checker, &imports);
}
