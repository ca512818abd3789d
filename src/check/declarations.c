// A graph's inputs, outputs and value_info, and the types that they declare.
#include "check/graph.h"

// What has a type, for messages: "input 'x'".
typedef struct {
  const char *role;
  const Name *name;
  Place place;
  bool is_interface; // an input or output of the main graph
} Typed;

static bool is_key_type(Element element) {
  return element == ELEMENT_STRING || (element_is_integer(element) && element_info(element)->bits >= 8);
}

// What is wrong with one level of a type, or NULL.
static const char *flaw_of(const DeclaredType *type) {
  switch (type->kind) {
  case KIND_TENSOR:
  case KIND_SPARSE_TENSOR:
    if (type->element)
      return NULL;
    return type->has_element ? "a tensor type whose element type is UNDEFINED"
                             : "a tensor type with no element type";
  case KIND_MAP:
    if (!type->element)
      return "a map type with no key type";
    if (!is_key_type(element_from_number(type->element)))
      return "a map type whose keys are neither integers nor strings";
    return type->inner ? NULL : "a map type with no value type";
  case KIND_SEQUENCE:
    return type->inner ? NULL : "a sequence type that does not say what it holds";
  case KIND_OPTIONAL:
    return type->inner ? NULL : "an optional type that does not say what it holds";
  case KIND_NONE:
    return "a type with an empty part";
  case KIND_OPAQUE:
    break;
  }
  return NULL;
}

// A newer IR version, which is reported itself, may have more types.
static bool has_unknown_element(const Checker *checker, const DeclaredType *type) {
  return type->element && !element_from_number(type->element) && checker->ir_version <= schemas_newest_ir();
}

static bool is_sound(const Checker *checker, const DeclaredType *type) {
  for (; type; type = type->inner)
    if (flaw_of(type) || has_unknown_element(checker, type) ||
        element_info(element_from_number(type->element))->since_ir >
            checker->model->newest_feature.ir_version)
      return false;
  return true;
}

// False if it reports a fault.
static bool check_type(Checker *checker, const Typed *typed, const DeclaredType *whole) {
  Findings *findings = checker->findings;
  for (const DeclaredType *type = whole; type; type = type->inner) {
    if (has_unknown_element(checker, type)) {
      findings_add(findings, RULE_INVALID_TYPE, typed->place,
                   "%s '%s' has element type %d, which does not exist", typed->role, typed->name->text,
                   type->element);
      findings_help(findings, "use a value of TensorProto.DataType, from 1 to %d", ELEMENT_COUNT - 1);
      return false;
    }
    const char *flaw = flaw_of(type);
    if (flaw) {
      findings_add(findings, RULE_INVALID_TYPE, typed->place, "%s '%s' has %s", typed->role,
                   typed->name->text, flaw);
      findings_help(findings, "complete the type%s",
                    typed->is_interface ? "" : ", or leave it out altogether");
      if (!typed->is_interface || type != whole)
        tolerate(checker);
      return false;
    }
    const ElementInfo *element = element_info(element_from_number(type->element));
    note_feature(checker, element->since_ir, element->name, typed->place);
  }
  return true;
}

void check_attribute_type(Checker *checker, const Attribute *attribute, const DeclaredType *type,
                          Place place) {
  check_type(checker, &(Typed){"attribute", attribute->name, place, false}, type);
}

static bool has_type(const Declaration *declaration) {
  return declaration->type && declaration->type->kind != KIND_NONE;
}

static void check_interface_type(Checker *checker, const Typed *typed, const Declaration *declaration) {
  Findings *findings = checker->findings;
  const DeclaredType *type = declaration->type;
  if (!has_type(declaration)) {
    findings_add(findings, RULE_MISSING_TYPE, typed->place, "%s '%s' of the main graph has no type",
                 typed->role, typed->name->text);
    findings_help(findings,
                  "declare its element type and shape; `onnxcheck shapes` shows what can be inferred");
  } else if (check_type(checker, typed, type) && !type->has_shape && kind_is_tensor(type->kind)) {
    findings_add(findings, RULE_MISSING_SHAPE, typed->place, "%s '%s' of the main graph has no shape",
                 typed->role, typed->name->text);
    findings_help(findings,
                  "declare at least its rank: a dimension may be a symbol or empty, and a scalar has "
                  "the shape []");
  }
}

// Of several outputs or several value_infos with one name, onnx.checker goes by the last.
static bool supersedes(const Graph *graph, const Declaration *later, const Declaration *earlier) {
  return declaration_is_among(graph->value_infos.at, graph->value_infos.count, earlier) ||
         (declaration_is_among(graph->outputs.at, graph->outputs.count, earlier) &&
          declaration_is_among(graph->outputs.at, graph->outputs.count, later));
}

static void check_declaration(Checker *checker, const Graph *graph, const Declaration *declaration,
                              const char *role, bool is_interface) {
  Value *value = declaration->value;
  if (value && value->graph == graph && has_type(declaration) &&
      (!value->declaration || supersedes(graph, declaration, value->declaration)))
    value->declaration = declaration;
  if (declaration->notes)
    check_notes(checker, declaration->notes, place_of_declaration(graph, declaration));
  if (!declaration->name->length || (!is_interface && is_sound(checker, declaration->type)))
    return;
  Typed typed = {role, declaration->name, place_of_declaration(graph, declaration), is_interface};
  if (is_interface)
    check_interface_type(checker, &typed, declaration);
  else if (has_type(declaration))
    check_type(checker, &typed, declaration->type);
}

// A node passes its subgraph's inputs by position, so none of those can have a default.
static void check_subgraph_defaults(Checker *checker, const Graph *graph) {
  bool is_old = checker->ir_version < IR_WITH_CONSTANT_INITIALIZERS, is_passed = !is_old;
  for (size_t i = graph->inputs.count; i--;) {
    const Value *value = graph->inputs.at[i].value;
    is_passed |= !value->has_default;
    if (!is_passed || !value->has_default)
      continue;
    findings_add(checker->findings, RULE_SUBGRAPH_INPUT_INITIALIZED, place_of_value(value),
                 "'%s' is both an input and an initializer of a subgraph%s", value->name->text,
                 is_old ? ", and comes before an input that the node passes" : "");
    findings_help(checker->findings, "%s",
                  is_old ? "list the initializers last among the inputs"
                         : "remove it from the inputs if it is a constant, or else from the initializers");
    if (graph->parent->schema && graph->parent->schema->origin == SCHEMA_STANDARD)
      tolerate_if_unused(checker, NULL);
    else
      tolerate(checker);
  }
}

// Reports an entry that is unnamed or repeats an earlier one.
static void check_listed_once(Checker *checker, const Graph *graph, const Declaration *declaration,
                              size_t position, bool is_output) {
  const Name *name = declaration->name;
  bool is_repeated = marks_repeat(&checker->marks, name, position);
  if (name->length && !is_repeated)
    return;
  Findings *findings = checker->findings;
  const char *list = is_output ? "output" : "value_info";
  Place place = place_of_declaration(graph, declaration);
  bool is_in_function = graph->role == GRAPH_FUNCTION;
  if (!name->length) {
    findings_add(findings, RULE_MISSING_NAME, place, "the %s has no name", list);
    findings_help(findings, "name it, or remove it");
    if (!is_output || (is_in_function && !is_repeated))
      tolerate(checker);
  } else if (is_output) {
    findings_add(findings, is_in_function ? RULE_INVALID_FUNCTION_SIGNATURE : RULE_DUPLICATE_OUTPUT, place,
                 "'%s' is already output %zu of the %s", name->text, marks_position(&checker->marks, name),
                 is_in_function ? "function" : "graph");
    findings_help(findings, "list it once, or copy it to a second name with Identity");
  } else {
    if (report_once(checker, (Recurring){RULE_DUPLICATE_VALUE_INFO, "repeats", .scope = graph}, place,
                    "'%s' already has an entry in value_info", name->text))
      findings_help(findings, "keep one entry for each value");
    const Declaration *first = &graph->value_infos.at[marks_position(&checker->marks, name)];
    Finding *finding = findings_last(findings);
    finding->evidence.is_trivial = declared_types_are_identical(first->type, declaration->type);
    const char *statement =
        arena_format(findings->arena, "'%s' already has an entry in value_info", name->text);
    finding->statement = statement ? statement : finding->statement;
  }
}

static void check_output_source(Checker *checker, const Graph *graph, const Declaration *output) {
  const Value *value = output->value;
  if (value->graph != graph && graph->role == GRAPH_SUBGRAPH) {
    findings_add(checker->findings, RULE_OUTPUT_FROM_OUTER_GRAPH, place_of_declaration(graph, output),
                 "output '%s' is a value of an enclosing graph, not of this subgraph", value->name->text);
    findings_help(checker->findings, "copy it with an Identity node in the subgraph, and output the copy");
  } else if (graph->role == GRAPH_FUNCTION && value->kind == VALUE_INPUT) {
    findings_add(checker->findings, RULE_FUNCTION_RETURNS_INPUT, place_of_declaration(graph, output),
                 "output '%s' of function '%s' is one of its inputs, and no node writes it",
                 value->name->text, graph->function->name->text);
    findings_help(checker->findings,
                  "copy it with an Identity node, or ONNX Runtime will refuse the function");
  }
}

static void bind_outputs(Checker *checker, OpenGraph *walk) {
  const Graph *graph = walk->graph;
  marks_start_list(&checker->marks, graph->outputs.count);
  for (size_t i = 0; i < graph->outputs.count; i++) {
    Declaration *output = &graph->outputs.at[i];
    output->value = bind_use(checker, walk, (Use){graph, NULL, i});
    check_listed_once(checker, graph, output, i, true);
    if (output->value)
      check_output_source(checker, graph, output);
  }
}

static void bind_value_infos(Checker *checker, const OpenGraph *walk) {
  const Graph *graph = walk->graph;
  marks_start_list(&checker->marks, graph->value_infos.count);
  for (size_t i = 0; i < graph->value_infos.count; i++) {
    Declaration *info = &graph->value_infos.at[i];
    info->value = scope_this_or_ancestor_graph_has(&walk->scope, info->name);
    check_listed_once(checker, graph, info, i, false);
  }
}

static void check_annotated(Checker *checker, const OpenGraph *walk, const Name *name, size_t position) {
  if (scope_this_or_ancestor_graph_has(&walk->scope, name))
    return;
  Place place = place_item(place_of_graph(walk->graph), "quantization_annotation", position);
  if (report_once(checker, (Recurring){RULE_UNKNOWN_ANNOTATED_TENSOR, "names", .scope = walk->graph}, place,
                  "a quantization annotation names '%s', which is not defined", name->text))
    findings_help(checker->findings, "correct the name, or remove the annotation");
}

static void check_annotations(Checker *checker, const OpenGraph *walk) {
  for (size_t i = 0; i < walk->graph->annotations.count; i++) {
    const QuantizationAnnotation *annotation = &walk->graph->annotations.at[i];
    check_annotated(checker, walk, annotation->tensor_name, i);
    for (size_t j = 0; j < annotation->parameters.count; j++)
      check_annotated(checker, walk, annotation->parameters.at[j].value, i);
  }
}

void check_declarations(Checker *checker, OpenGraph *walk) {
  const Graph *graph = walk->graph;
  bool is_main = graph->role == GRAPH_MAIN;
  bind_outputs(checker, walk);
  bind_value_infos(checker, walk);
  for (size_t i = 0; i < graph->inputs.count; i++)
    check_declaration(checker, graph, &graph->inputs.at[i], "input", is_main);
  for (size_t i = 0; i < graph->outputs.count; i++)
    check_declaration(checker, graph, &graph->outputs.at[i], "output", is_main);
  for (size_t i = 0; i < graph->value_infos.count; i++)
    check_declaration(checker, graph, &graph->value_infos.at[i], "value_info", false);
  if (graph->role == GRAPH_SUBGRAPH)
    check_subgraph_defaults(checker, graph);
  check_annotations(checker, walk);
}
