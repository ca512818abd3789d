#include "cli/options.h"

#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

const Command commands[COMMAND_COUNT] = {
    [COMMAND_CHECK] = {"check", .operand = {ARGUMENT_MODEL, "PATH", NULL}, .needs_operand = true,
                       .takes_many = true, .summary = "Check files, folders, or - for stdin (the default)"},
    [COMMAND_SHAPES] = {"shapes", .operand = {ARGUMENT_MODEL, "MODEL", NULL}, .needs_operand = true,
                        .takes_many = true, .summary = "Check, and list the type and shape of every value"},
    [COMMAND_SIZES] = {"sizes", .operand = {ARGUMENT_MODEL, "MODEL", NULL}, .needs_operand = true,
                       .takes_many = true, .summary = "Check, and say which input sizes the model accepts"},
    [COMMAND_FIX] = {"fix", .operand = {ARGUMENT_MODEL, "MODEL", NULL}, .needs_operand = true,
                     .takes_many = true, .summary = "List what can be fixed, or fix it"},
    [COMMAND_DIFF] = {"diff", .operand = {ARGUMENT_MODEL, "OLD NEW", NULL}, .needs_operand = true,
                      .summary = "Say what has changed, and whether callers break"},
    [COMMAND_INFO] = {"info", .operand = {ARGUMENT_MODEL, "MODEL", NULL}, .needs_operand = true,
                      .takes_many = true, .summary = "Show versions, inputs, outputs, weights and costs"},
    [COMMAND_TARGETS] = {"targets", .operand = {ARGUMENT_MODEL, "MODEL", NULL}, .takes_many = true,
                         .summary = "List the known runtimes, or show which run a model"},
    [COMMAND_SCHEMA] = {"schema", .operand = {ARGUMENT_TEXT, "OP", NULL},
                        .summary = "Show the signature of an operator, or of all"},
    [COMMAND_RULES] = {"rules", .operand = {ARGUMENT_RULES, "GROUP", NULL},
                       .summary = "List the rules of a group, or all"},
    [COMMAND_EXPLAIN] = {"explain", .operand = {ARGUMENT_RULES, "RULE", NULL}, .needs_operand = true,
                         .summary = "Say what a rule finds, why it matters and what to do"},
    [COMMAND_GENERATE] = {"generate",
                          .operand = {ARGUMENT_CHOICE, "WHAT", CHOICES("bash", "zsh", "fish", "scdoc")},
                          .needs_operand = true,
                          .summary = "Print completions (bash, zsh, fish) or man page (scdoc)"},
};

enum {
  FOR_CHECKS = 1 << COMMAND_CHECK | 1 << COMMAND_SHAPES | 1 << COMMAND_SIZES,
  FOR_TARGETS = 1 << COMMAND_TARGETS,
  FOR_FIX = 1 << COMMAND_FIX,
  FOR_DIFF = 1 << COMMAND_DIFF,
  FOR_INFO = 1 << COMMAND_INFO,
  FOR_MODELS = FOR_CHECKS | FOR_TARGETS | FOR_FIX | FOR_DIFF | FOR_INFO,
  FOR_SCHEMA = 1 << COMMAND_SCHEMA,
  FOR_ALL = (1 << COMMAND_COUNT) - 1,
  FOR_REPORTS = FOR_ALL & ~(1 << COMMAND_GENERATE),
};

static const char fixing[] = "Fixing";
static const char checking[] = "What to check";
static const char judging[] = "What to report";
static const char selecting[] = "Choosing a schema";
static const char general[] = "General";

const Option options[OPTION_COUNT] = {
    [OPTION_SAVE] = {"save", .value = {ARGUMENT_MODEL, "FILE", NULL}, .section = fixing, .commands = FOR_FIX,
                     .help = "Write the fixed model to FILE"},
    [OPTION_IN_PLACE] = {"in-place", .section = fixing, .commands = FOR_FIX,
                         .help = "Replace each model that has something to fix"},
    [OPTION_UNSAFE] = {"unsafe", .section = fixing, .commands = FOR_FIX,
                       .help = "Also apply fixes that callers may notice"},

    [OPTION_OPSET] = {"opset", .value = {ARGUMENT_NUMBER, "N", NULL}, .section = selecting,
                      .commands = FOR_SCHEMA, .help = "Show the version that this opset has"},
    [OPTION_DOMAIN] = {"domain", .value = {ARGUMENT_TEXT, "DOMAIN", NULL}, .section = selecting,
                       .commands = FOR_SCHEMA, .help = "Show only operators of this domain"},

    [OPTION_NO_INFER] = {"no-infer", .section = checking, .commands = FOR_CHECKS, .scope = SCOPE_MODEL,
                         .help = "Check structure and schemas only"},
    [OPTION_DEEP] = {"deep", .section = checking, .commands = FOR_CHECKS | FOR_DIFF, .scope = SCOPE_MODEL,
                     .help = "Also read the weights: NaN, checksums, booleans"},
    [OPTION_INPUT_SHAPE] = {"input-shape", .value = {ARGUMENT_SHAPE, "NAME=SIZES", NULL}, .section = checking,
                            .commands = FOR_CHECKS | FOR_DIFF | FOR_INFO | FOR_FIX | FOR_TARGETS,
                            .scope = SCOPE_MODEL, .is_repeatable = true,
                            .help = "Give an input this shape, as in x=1..8,3,224,w"},
    [OPTION_DIM] = {"dim", .value = {ARGUMENT_DIM, "SYMBOL=SIZE", NULL}, .section = checking,
                    .commands = FOR_CHECKS | FOR_DIFF | FOR_INFO | FOR_FIX | FOR_TARGETS,
                    .scope = SCOPE_MODEL, .is_repeatable = true,
                    .help = "Give a dimension a size or range: seq=1..512"},
    [OPTION_INPUT_VALUE] = {"input-value", .value = {ARGUMENT_VALUE, "NAME=VALUE", NULL}, .section = checking,
                            .commands = FOR_CHECKS | FOR_DIFF | FOR_INFO | FOR_TARGETS, .scope = SCOPE_MODEL,
                            .is_repeatable = true, .help = "Give a small input a value: use_cache=true"},
    [OPTION_TARGET] = {"target", .value = {ARGUMENT_TARGET, "NAME|FILE", NULL}, .section = checking,
                       .commands = FOR_CHECKS | FOR_DIFF | FOR_FIX | FOR_TARGETS, .scope = SCOPE_MODEL,
                       .is_repeatable = true, .help = "Also check that this runtime runs the model"},
    [OPTION_SCHEMAS] = {"schemas", .value = {ARGUMENT_FILE, "FILE", NULL}, .section = checking,
                        .commands = FOR_CHECKS | FOR_DIFF | FOR_INFO | FOR_FIX | FOR_TARGETS | FOR_SCHEMA,
                        .scope = SCOPE_MODEL, .is_repeatable = true,
                        .help = "Read the schemas of custom operators"},
    [OPTION_DATA_FOLDER] = {"data-folder", .value = {ARGUMENT_FILE, "FOLDER", NULL}, .section = checking,
                            .commands = FOR_MODELS, .help = "Find a piped model's external data in FOLDER"},
    [OPTION_INTERFACE] = {"interface", .value = {ARGUMENT_MODEL, "OLD.onnx", NULL}, .section = checking,
                          .commands = FOR_CHECKS | FOR_FIX, .scope = SCOPE_MODEL,
                          .help = "Also check that callers of OLD keep working"},
    [OPTION_BUDGET] = {"budget", .value = {ARGUMENT_BUDGET, "NAME=AMOUNT", NULL}, .section = checking,
                       .commands = FOR_CHECKS | FOR_DIFF, .scope = SCOPE_MODEL, .is_repeatable = true,
                       .help = "Fail above this, as in macs=2G or weights=50MB"},

    [OPTION_IGNORE] = {"ignore", .value = {ARGUMENT_RULES, "RULES", NULL}, .section = judging,
                       .commands = FOR_CHECKS | FOR_DIFF | FOR_FIX, .scope = SCOPE_MODEL,
                       .is_repeatable = true, .help = "Turn off these rules or groups (a comma list)"},
    [OPTION_WARN] = {"warn", .value = {ARGUMENT_RULES, "RULES", NULL}, .section = judging,
                     .commands = FOR_CHECKS | FOR_DIFF | FOR_FIX, .scope = SCOPE_MODEL, .is_repeatable = true,
                     .help = "Report these rules or groups as warnings"},
    [OPTION_ERROR] = {"error", .value = {ARGUMENT_RULES, "RULES", NULL}, .section = judging,
                      .commands = FOR_CHECKS | FOR_DIFF | FOR_FIX, .scope = SCOPE_MODEL,
                      .is_repeatable = true, .help = "Report these rules or groups as errors"},
    [OPTION_NOTES] = {"notes", .section = judging, .commands = FOR_CHECKS | FOR_FIX, .scope = SCOPE_MODEL,
                      .help = "Also report notes, which are advice"},
    [OPTION_STRICT] = {"strict", .section = judging, .commands = FOR_CHECKS, .scope = SCOPE_MODEL,
                       .help = "Fail on warnings too"},
    [OPTION_NO_STRICT] = {"no-strict", .section = judging, .commands = FOR_CHECKS,
                          .help = "Fail on errors only, whatever the configuration says"},
    [OPTION_BASELINE] = {"baseline", .value = {ARGUMENT_FILE, "FILE", NULL}, .section = judging,
                         .commands = FOR_CHECKS, .scope = SCOPE_MODEL,
                         .help = "Report only findings that are not in FILE"},
    [OPTION_WRITE_BASELINE] = {"write-baseline", .value = {ARGUMENT_FILE, "FILE", NULL}, .section = judging,
                               .commands = FOR_CHECKS,
                               .help = "Accept the current findings by saving them in FILE"},

    [OPTION_FORMAT] = {"format",
                       .value = {ARGUMENT_CHOICE, "FORMAT",
                                 CHOICES("text", "json", "sarif", "github", "gitlab", "junit", "markdown")},
                       .section = general, .commands = FOR_REPORTS, .scope = SCOPE_RUN,
                       .help = "text, json, markdown, sarif, github, gitlab or junit"},
    [OPTION_OUTPUT] = {"output", .letter = 'o', .value = {ARGUMENT_FILE, "FILE", NULL}, .section = general,
                       .commands = FOR_ALL, .scope = SCOPE_RUN, .help = "Write the report to FILE"},
    [OPTION_MAX_DIAGNOSTICS] = {"max-diagnostics", .value = {ARGUMENT_NUMBER, "N", NULL}, .section = general,
                                .commands = FOR_CHECKS | FOR_DIFF | FOR_FIX, .scope = SCOPE_MODEL,
                                .help = "Show at most N for each file; 0 shows all"},
    [OPTION_COLOR] = {"color", .value = {ARGUMENT_CHOICE, "WHEN", CHOICES("auto", "always", "never")},
                      .section = general, .commands = FOR_ALL, .scope = SCOPE_RUN,
                      .help = "Use colour: auto, always or never"},
    [OPTION_QUIET] = {"quiet", .letter = 'q', .section = general, .commands = FOR_ALL, .scope = SCOPE_RUN,
                      .help = "Print no summary and no progress"},
    [OPTION_CONFIG] = {"config", .value = {ARGUMENT_FILE, "FILE", NULL}, .section = general,
                       .commands = FOR_MODELS, .help = "Use FILE instead of the nearest .onnxcheck.json"},
    [OPTION_NO_CONFIG] = {"no-config", .section = general, .commands = FOR_ALL,
                          .help = "Use no configuration file"},
    [OPTION_JOBS] = {"jobs", .letter = 'j', .value = {ARGUMENT_NUMBER, "N", NULL}, .section = general,
                     .commands = FOR_MODELS, .scope = SCOPE_RUN,
                     .help = "Check N files at once (default: one for each core)"},
    [OPTION_HELP] = {"help", .letter = 'h', .section = general, .commands = FOR_ALL,
                     .help = "Show this help"},
    [OPTION_VERSION] = {"version", .letter = 'V', .section = general, .commands = FOR_ALL,
                        .help = "Show the version"},
};

CommandId command_named(const char *name) {
  CommandId id = 0;
  while (id < COMMAND_COUNT && strcmp(name, commands[id].name) != 0)
    id++;
  return id;
}

OptionId option_named(Slice name) {
  OptionId id = 0;
  while (id < OPTION_COUNT && !slice_is(name, options[id].name))
    id++;
  return id;
}

bool format_applies(FormatId format, CommandId command) {
  if (format == FORMAT_MARKDOWN)
    return (FOR_MODELS & ~FOR_FIX) >> command & 1;
  return format <= FORMAT_JSON || command == COMMAND_CHECK;
}

void add_format_names(Text *out, CommandId command, const char *last_separator) {
  FormatId last = FORMAT_COUNT - 1;
  while (!format_applies(last, command))
    last--;
  for (FormatId format = 0; format <= last; format++)
    if (format_applies(format, command))
      text_format(out, "%s%s",
                  !format          ? ""
                  : format == last ? last_separator
                                   : ", ",
                  options[OPTION_FORMAT].value.choices[format]);
}

void add_operand_usage(Text *out, CommandId command) {
  text_format(out, commands[command].needs_operand ? "%s%s" : "[%s%s]", commands[command].operand.placeholder,
              commands[command].takes_many ? "..." : "");
}

void add_joined(Text *out, const char *const *words, const char *separator) {
  for (size_t i = 0; words[i]; i++)
    text_format(out, "%s%s", i ? separator : "", words[i]);
}
