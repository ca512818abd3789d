#include "json/results.h"

#include "base/limits.h"
#include "base/utf8.h"

const char *severity_name(onnxcheck_severity severity) {
  static const char *const names[] = {"off", "note", "warning", "error"};
  return names[severity];
}

// With every escape spelled out, unless it is UTF-8 without a NUL.
static void write_name(JsonWriter *writer, const char *key, onnxcheck_bytes name) {
  Text printable = {.heap = writer->out->heap};
  if (!utf8_is_valid(slice_of_bytes(name)) || memchr(name.data, '\0', name.length))
    text_add_printable(&printable, slice_of_bytes(name));
  write_bytes(writer, key, printable.bytes.count ? text_slice(&printable) : slice_of_bytes(name));
  text_free(&printable);
}

static void write_ports(JsonWriter *writer, const char *key, const onnxcheck_port *port) {
  for (write_list(writer, key); port; port = port->next) {
    write_object(writer, NULL);
    write_name(writer, "name", port->name);
    write_string(writer, "type", port->type);
    if (port->has_shape) {
      write_list(writer, "shape");
      for (const onnxcheck_dimension *dim = port->dims; dim; dim = dim->next) {
        if (dim->symbol.data)
          write_name(writer, NULL, dim->symbol);
        else if (dim->size >= 0)
          write_integer(writer, NULL, dim->size);
        else
          write_string(writer, NULL, NULL);
      }
      write_end(writer);
    } else {
      write_string(writer, "shape", NULL);
    }
    write_end(writer);
  }
  write_end(writer);
}

static void write_amount(JsonWriter *writer, const char *key, onnxcheck_amount amount) {
  if (amount.number == ONNXCHECK_UNKNOWN)
    write_string(writer, key, amount.formula);
  else
    write_integer(writer, key, amount.number);
}

static void write_cost(JsonWriter *writer, const onnxcheck_cost *cost) {
  write_object(writer, "cost");
  write_amount(writer, "macs", cost->macs);
  write_amount(writer, "peak_bytes", cost->peak_bytes);
  write_boolean(writer, "complete", !cost->macs_gap && !cost->memory_gap);
  write_unless_empty(writer, "macs_gap", slice_if(cost->macs_gap));
  write_unless_empty(writer, "memory_gap", slice_if(cost->memory_gap));
  write_list(writer, "operators");
  for (const onnxcheck_operator_cost *own = cost->operators; own; own = own->next) {
    write_object(writer, NULL);
    write_name(writer, "domain", own->domain);
    write_name(writer, "name", own->name);
    write_amount(writer, "macs", own->macs);
    write_end(writer);
  }
  write_end(writer);
  write_end(writer);
}

void write_diff(JsonWriter *writer, const onnxcheck_diff *diff) {
  write_list(writer, "changes");
  for (const onnxcheck_difference *difference = diff->differences; difference;
       difference = difference->next) {
    write_break(writer, 2);
    write_object(writer, NULL);
    write_string(writer, "kind", difference->kind);
    write_string(writer, "message", difference->message);
    write_boolean(writer, "fails", difference->fails);
    write_end(writer);
  }
  write_end(writer);
  write_boolean(writer, "weights_compared", diff->has_compared_weights);
}

void write_info(JsonWriter *writer, const onnxcheck_info *info) {
  write_object(writer, "producer");
  write_name(writer, "name", info->producer_name);
  write_name(writer, "version", info->producer_version);
  write_end(writer);
  write_integer(writer, "ir_version", info->ir_version);
  write_list(writer, "opsets");
  for (const onnxcheck_import *import = info->opsets; import; import = import->next) {
    write_object(writer, NULL);
    write_name(writer, "domain", import->domain);
    write_integer(writer, "version", import->version);
    write_end(writer);
  }
  write_end(writer);
  write_ports(writer, "inputs", info->inputs);
  write_ports(writer, "outputs", info->outputs);
  write_integer(writer, "nodes", info->nodes);
  write_integer(writer, "functions", info->functions);
  write_list(writer, "operators");
  for (const onnxcheck_tally *tally = info->operators; tally; tally = tally->next) {
    write_object(writer, NULL);
    write_name(writer, "domain", tally->domain);
    write_name(writer, "name", tally->name);
    write_integer(writer, "count", tally->count);
    write_end(writer);
  }
  write_end(writer);
  write_integer(writer, "parameters", info->parameters);
  write_object(writer, "bytes_by_type");
  for (const onnxcheck_tally *tally = info->element_types; tally; tally = tally->next)
    write_integer(writer, tally->name.data, tally->bytes);
  write_end(writer);
  write_list(writer, "external_files");
  for (const onnxcheck_tally *tally = info->external_files; tally; tally = tally->next) {
    write_object(writer, NULL);
    write_name(writer, "location", tally->name);
    write_integer(writer, "tensors", tally->count);
    write_integer(writer, "bytes", tally->bytes);
    write_end(writer);
  }
  write_end(writer);
  if (info->cost)
    write_cost(writer, info->cost);
}

// One of absurd length is cut.
static Slice reported_name(onnxcheck_bytes name) {
  return (Slice){name.data, name.length < LIMIT_NAME_REPORTED ? name.length : LIMIT_NAME_REPORTED};
}

void write_location(JsonWriter *writer, const char *key, const onnxcheck_location *location) {
  write_object(writer, key);
  write_string(writer, "path", location->path);
  write_unless_empty(writer, "node", reported_name(location->node));
  write_unless_empty(writer, "op", reported_name(location->op));
  write_integer(writer, "offset", location->offset);
  write_unless_empty(writer, "relation", slice_if(location->relation));
  write_end(writer);
}

static void write_variable(JsonWriter *writer, const onnxcheck_variable *variable) {
  write_object(writer, NULL);
  write_string(writer, "name", variable->name);
  if (variable->symbol.data)
    write_name(writer, "symbol", variable->symbol);
  else
    write_string(writer, "symbol", NULL);
  write_list(writer, "places");
  for (const onnxcheck_axis *place = variable->places; place; place = place->next) {
    write_object(writer, NULL);
    write_name(writer, "input", place->input);
    write_integer(writer, "axis", place->axis);
    write_end(writer);
  }
  write_end(writer);
  if (variable->may_be_empty)
    write_boolean(writer, "may_be_empty", variable->may_be_empty == ONNXCHECK_YES);
  write_end(writer);
}

void write_sizes(JsonWriter *writer, const char *key, const onnxcheck_sizes *sizes) {
  write_object(writer, key);
  write_list(writer, "variables");
  for (const onnxcheck_variable *variable = sizes->variables; variable; variable = variable->next)
    write_variable(writer, variable);
  write_end(writer);
  write_list(writer, "requirements");
  for (const onnxcheck_requirement *requirement = sizes->requirements; requirement;
       requirement = requirement->next) {
    write_object(writer, NULL);
    write_string(writer, "condition", requirement->condition);
    write_location(writer, "location", requirement->location);
    write_end(writer);
  }
  write_end(writer);
  write_list(writer, "simple");
  for (const onnxcheck_requirement *part = sizes->simple; part; part = part->next)
    write_string(writer, NULL, part->condition);
  write_end(writer);
  if (sizes->has_example) {
    write_object(writer, "example");
    for (const onnxcheck_variable *variable = sizes->variables; variable; variable = variable->next)
      write_integer(writer, variable->name, variable->example);
    write_end(writer);
  }
  write_boolean(writer, "complete", !sizes->gap);
  write_unless_empty(writer, "gap", slice_if(sizes->gap));
  write_end(writer);
}

static const char *const load_effects[] = {
    [ONNXCHECK_LOADS] = "loads", [ONNXCHECK_UNSURE] = "unsure", [ONNXCHECK_REFUSES] = "refuses"};
static const char *const run_effects[] = {
    [ONNXCHECK_LOADS] = "yes", [ONNXCHECK_UNSURE] = "unsure", [ONNXCHECK_REFUSES] = "no"};

static void write_reasons(JsonWriter *writer, const char *key, const onnxcheck_reason *reason,
                          const char *const *effects) {
  for (write_list(writer, key); reason; reason = reason->next) {
    write_object(writer, NULL);
    write_string(writer, "rule", reason->rule->name);
    write_string(writer, "effect", effects[reason->effect]);
    write_string(writer, "message", reason->message);
    write_string(writer, "help", reason->help);
    write_string(writer, "path", reason->path);
    write_end(writer);
  }
  write_end(writer);
}

static void write_device_use(JsonWriter *writer, const onnxcheck_device_use *device) {
  write_list(writer, "fallback");
  for (const onnxcheck_fallback *fallback = device->fallbacks; fallback; fallback = fallback->next) {
    write_object(writer, NULL);
    write_string(writer, "path", fallback->path);
    write_string(writer, "op", fallback->op);
    write_string(writer, "reason", fallback->reason);
    write_end(writer);
  }
  write_end(writer);
  write_integer(writer, "nodes_on_device", (int64_t)device->on_device);
  write_integer(writer, "crossings", (int64_t)device->crossings);
}

void write_verdicts(JsonWriter *writer, const char *key, const onnxcheck_verdict *verdict) {
  for (write_list(writer, key); verdict; verdict = verdict->next) {
    write_object(writer, NULL);
    write_string(writer, "name", verdict->target);
    write_boolean(writer, "verified", verdict->is_verified);
    write_unless_empty(writer, "judged_by", slice_if(verdict->judged_by));
    write_string(writer, "verdict", load_effects[verdict->effect]);
    write_reasons(writer, "reasons", verdict->reasons, load_effects);
    write_string(writer, "runs", run_effects[verdict->runs]);
    write_reasons(writer, "run_reasons", verdict->run_reasons, run_effects);
    if (verdict->device)
      write_device_use(writer, verdict->device);
    write_end(writer);
  }
  write_end(writer);
}

void write_rule(JsonWriter *writer, const onnxcheck_rule *rule) {
  write_object(writer, NULL);
  write_string(writer, "name", rule->name);
  write_string(writer, "group", rule->group);
  write_string(writer, "severity", severity_name(rule->severity));
  write_string(writer, "what", rule->what);
  write_string(writer, "why", rule->why);
  write_string(writer, "example", rule->example);
  write_string(writer, "remedy", rule->remedy);
  write_end(writer);
}

void write_target(JsonWriter *writer, const onnxcheck_target *target) {
  write_object(writer, NULL);
  write_string(writer, "name", target->name);
  write_string(writer, "description", target->description);
  write_string(writer, "release", target->release);
  write_boolean(writer, "verified", target->is_verified);
  write_unless_empty(writer, "judged_by", slice_if(target->judged_by));
  if (target->newest_ir)
    write_integer(writer, "ir", target->newest_ir);
  else
    write_string(writer, "ir", NULL);
  write_object(writer, "opsets");
  for (const onnxcheck_opsets *range = target->opsets; range; range = range->next) {
    write_list(writer, *range->domain ? range->domain : "ai.onnx");
    write_integer(writer, NULL, range->oldest);
    write_integer(writer, NULL, range->newest);
    write_end(writer);
  }
  write_end_to(writer, writer->depth - 2);
}
