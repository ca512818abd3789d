// The model's own fields.
#include <inttypes.h>

#include "check/checker.h"
#include "schema/announced.h"

static void check_ir_version(Checker *checker) {
  const Model *model = checker->model;
  Findings *findings = checker->findings;
  Place place = place_field(place_of_model(), "ir_version");
  if (model->ir_version <= 0) {
    if (model->has_ir_version)
      findings_add(findings, RULE_MISSING_IR_VERSION, place, "%" PRId64 " is not an IR version",
                   model->ir_version);
    else
      findings_add(findings, RULE_MISSING_IR_VERSION, place, "the model states no IR version");
    findings_help(findings,
                  "set ir_version; onnx.helper.find_min_ir_version_for() gives the one for your opsets");
  } else if (model->ir_version < IR_WITH_OPSETS) {
    findings_add(findings, RULE_OBSOLETE_IR_VERSION, place,
                 "IR version %" PRId64 " predates opset imports, %s", model->ir_version,
                 model->opsets.count ? "but the model has some" : "without which no runtime loads a model");
    findings_help(findings, "set ir_version to %d or later%s", IR_WITH_OPSETS,
                  model->opsets.count ? "" : " and import opset 1, or export the model again");
    if (!model->opsets.count && model->graph && !model->graph->nodes.count)
      tolerate(checker);
  } else if (model->ir_version > schemas_newest_ir()) {
    findings_add(findings, RULE_UNKNOWN_IR_VERSION, place,
                 "IR version %" PRId64 " is newer than %" PRId64 ", the newest that onnx %s accepts",
                 model->ir_version, schemas_newest_ir(), schemas_onnx_release())
        ->evidence.is_announced = model->ir_version <= ANNOUNCED_IR;
    findings_help(findings, "lower ir_version if the model uses nothing newer, or update onnxcheck and your "
                            "runtime; what the new version adds went unchecked");
  }
}

void check_header(Checker *checker) {
  check_ir_version(checker);
  check_notes(checker, checker->model->notes, place_of_model());
  if (!checker->model->graph) {
    findings_add(checker->findings, RULE_MISSING_GRAPH, place_of_model(), "the model has no graph");
    findings_help(checker->findings, "save the ModelProto that onnx.helper.make_model(graph) returns");
  }
}

void check_features(Checker *checker) {
  const Model *model = checker->model;
  if (model->trainings.count)
    note_feature(checker, IR_WITH_TRAINING, "training_info",
                 place_item(place_of_model(), "training_info", 0));
  if (model->configurations.count)
    note_feature(checker, IR_WITH_DEVICES, "a device configuration",
                 place_item(place_of_model(), "configuration", 0));
  for (size_t i = 0; i < model->functions.count; i++) {
    const Function *function = &model->functions.at[i];
    Place place = place_of_graph(function->body);
    note_feature(checker, IR_WITH_FUNCTIONS, "a local function", place);
    if (function->defaults.count)
      note_feature(checker, IR_WITH_DEFAULTS, "a default for a function's attribute", place);
    if (function->overload->length)
      note_feature(checker, IR_WITH_OVERLOADS, "a function overload", place);
  }
  Feature newest = model->newest_feature;
  if (newest.ir_version <= checker->ir_version)
    return;
  findings_add(checker->findings, RULE_FEATURE_NEWER_THAN_IR, newest.place,
               "%s needs IR version %" PRId64 ", but the model states %" PRId64, newest.what,
               newest.ir_version, checker->ir_version);
  findings_about(checker->findings, "");
  findings_help(checker->findings, "set ir_version to %" PRId64, newest.ir_version);
}
