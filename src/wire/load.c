#include "wire/load.h"

#include "wire/damage.h"
#include "wire/identify.h"
#include "wire/loader.h"

static void decode_opset_import(Loader *loader, const Part *part, void *item) {
  const Onnx__OperatorSetIdProto *proto = record_decode(record_frame(&loader->decoder, part));
  if (proto)
    *(OpsetImport *)item = (OpsetImport){.domain = load_name(loader, proto->domain),
                                         .version = proto->version,
                                         .has_version = proto->has_version};
}

void load_opset_import(Loader *loader, const Part *part, void *item) {
  OpsetImport *import = item;
  load_or_copy(loader, part, decode_opset_import, import, sizeof *import);
  import->offset = part->offset;
}

static void load_configuration(Loader *loader, const Part *part, void *item) {
  const Onnx__DeviceConfigurationProto *proto = record_decode(record_frame(&loader->decoder, part));
  if (proto)
    *(DeviceConfiguration *)item = (DeviceConfiguration){.name = load_name(loader, proto->name),
                                                         .device_count = proto->num_devices,
                                                         .has_device_count = proto->has_num_devices,
                                                         .device_name_count = (uint32_t)proto->n_device,
                                                         .offset = part->offset};
}

static void load_training(Loader *loader, const Part *part, void *item) {
  Record *record = record_frame(&loader->decoder, part);
  if (!record)
    return;
  Training *training = item;
  training->offset = part->offset;
  training->initialization = load_graph(loader, record_take(record, FIELD_TRAINING_INFO_INITIALIZATION),
                                        GRAPH_TRAINING_INITIALIZATION, 0);
  training->algorithm =
      load_graph(loader, record_take(record, FIELD_TRAINING_INFO_ALGORITHM), GRAPH_TRAINING_ALGORITHM, 0);
  LOAD_ARRAY(loader, record, FIELD_TRAINING_INFO_INITIALIZATION_BINDING, load_name_pair,
             training->initialization_bindings);
  LOAD_ARRAY(loader, record, FIELD_TRAINING_INFO_UPDATE_BINDING, load_name_pair, training->update_bindings);
  record_close(record);
}

static void set_position(Graph *graph, size_t position) {
  if (graph)
    graph->position = (uint32_t)position;
}

static void load_graphs(Loader *loader, Record *record) {
  Model *model = loader->model;
  model->graph = load_graph(loader, record_take(record, FIELD_MODEL_GRAPH), GRAPH_MAIN, 0);
  LOAD_ARRAY(loader, record, FIELD_MODEL_TRAINING_INFO, load_training, model->trainings);
  for (size_t i = 0; i < model->trainings.count; i++) {
    set_position(model->trainings.at[i].initialization, i);
    set_position(model->trainings.at[i].algorithm, i);
  }
  names_reserve(&model->names, record_count(record, FIELD_MODEL_FUNCTIONS));
  // Last, because every graph from here on is in a function.
  LOAD_ARRAY(loader, record, FIELD_MODEL_FUNCTIONS, load_function, model->functions);
  for (size_t i = 0; i < model->functions.count; i++)
    set_position(model->functions.at[i].body, i);
}

static void load_model(Loader *loader, const Part *part) {
  Record *record = record_frame(&loader->decoder, part);
  const Onnx__ModelProto *proto = record_decode(record);
  if (!proto)
    return;
  Model *model = loader->model;
  model->ir_version = proto->ir_version;
  model->has_ir_version = proto->has_ir_version;
  model->producer_name = load_name(loader, proto->producer_name);
  model->producer_version = load_name(loader, proto->producer_version);
  model->domain = load_name(loader, proto->domain);
  model->model_version = proto->model_version;
  LOAD_ARRAY(loader, record, FIELD_MODEL_OPSET_IMPORT, load_opset_import, model->opsets);
  model->notes =
      load_notes(loader, record, FIELD_MODEL_DOC_STRING, proto->doc_string, FIELD_MODEL_METADATA_PROPS);
  LOAD_ARRAY(loader, record, FIELD_MODEL_CONFIGURATION, load_configuration, model->configurations);
  load_graphs(loader, record);
  record_close(record);
}

// Almost any bytes can parse as protobuf, but hardly any yield a graph with something in it.
static bool is_surely_a_model(const Model *model) {
  const Graph *graph = model->graph;
  return graph && (graph->name->length || graph->nodes.count || graph->outputs.count);
}

// Says what is wrong with a file that may be no model. False if it is one after all, for the rules to judge.
static bool explain(const Decoder *decoder, const Model *model, const Layout *layout, Findings *findings) {
  Source *source = model->source;
  if (identify_by_signature(source, findings) || identify_other_protobuf(source, findings))
    return true;
  if (decoder->flaw)
    damage_report_flaw(source, layout, decoder->flaw, decoder->flaw_offset, findings);
  else if (decoder->model_end < source->size) // before there was a graph, so what follows is no padding
    damage_report_flaw(source, layout, FLAW_TERMINATOR, decoder->model_end, findings);
  else if (!model->has_ir_version && !model->graph && !model->opsets.count)
    identify_as_unknown(source, findings);
  else
    return false;
  return true;
}

// Whether there is a model to check.
static bool is_loaded(const Decoder *decoder, const Model *model, const Layout *layout, Findings *findings) {
  if (model->arena->heap->exhausted || model->source->read_error)
    return false;
  if (decoder->flaw || !is_surely_a_model(model))
    return !explain(decoder, model, layout, findings);
  if (decoder->model_end < model->source->size)
    damage_report_trailing_bytes(model->source, decoder->model_end, findings);
  return true;
}

bool model_load(Model *model, const Layout *layout, Source *source, Arena *arena, Findings *findings) {
  *model = (Model){.arena = arena,
                   .name_arena = arena_within(arena),
                   .names = {.arena = &model->name_arena},
                   .source = source};
  if (source->size > LIMIT_MODEL_BYTES) {
    if (!identify_by_signature(source, findings))
      damage_report_size(source, findings);
    return false;
  }
  uint32_t size = (uint32_t)source->size;
  Loader loader = {.decoder = {.source = source, .arena = {.heap = arena->heap}, .model_end = size},
                   .model = model,
                   .arena = arena,
                   .operand_arena = arena_within(arena),
                   .empty_name = names_intern(&model->names, slice_of(""))};
  loader.last_output = loader.empty_name;
  if (loader.empty_name)
    load_model(&loader, &(Part){.layout = layout, .end = size});
  bool is_model = is_loaded(&loader.decoder, model, layout, findings);
  decoder_free(&loader.decoder);
  return is_model;
}
