// The table of `onnxcheck sizes`: the simple rule in words.
#include <inttypes.h>

#include "report/report.h"

enum { INDENT = 2, WIDEST_RULE = 56 };

typedef struct {
  Stream *stream;
  const onnxcheck_sizes *sizes;
  size_t name_width, rule_width;
  bool is_measuring;
  Text rule, reason;
} SizeTable;

static void add_multiple(Text *text, const onnxcheck_variable *variable) {
  if (variable->multiple == 2)
    text_add(text, variable->remainder ? "odd" : "even");
  else if (variable->remainder)
    text_format(text, "%" PRId64 " above a multiple of %" PRId64, variable->remainder, variable->multiple);
  else
    text_format(text, "a multiple of %" PRId64, variable->multiple);
}

static void add_neighbours(Text *text, const onnxcheck_variable *variable) {
  if (variable->below && variable->above)
    text_format(text, " (also up to %" PRId64 " below or %" PRId64 " above one)", variable->below,
                variable->above);
  else if (variable->below || variable->above)
    text_format(text, " (also up to %" PRId64 " %s one)", variable->below + variable->above,
                variable->below ? "below" : "above");
}

static void add_own_rule(Text *text, const onnxcheck_variable *variable) {
  bool has_low = variable->low > variable->multiple, has_high = variable->high != ONNXCHECK_UNKNOWN;
  if (variable->low == variable->high) {
    text_format(text, "only %" PRId64, variable->low);
    return;
  }
  if (variable->multiple > 1) {
    add_multiple(text, variable);
    add_neighbours(text, variable);
    text_add(text, has_low || has_high ? ", " : "");
  }
  if (has_low && has_high)
    text_format(text, "from %" PRId64 " to %" PRId64, variable->low, variable->high);
  else if (has_low || has_high)
    text_format(text, has_low ? "at least %" PRId64 : "at most %" PRId64,
                has_low ? variable->low : variable->high);
}

static void add_failing(Text *text, const onnxcheck_variable *variable) {
  int64_t below = variable->failing - (variable->failing - variable->low) % variable->multiple;
  if (variable->failing != ONNXCHECK_UNKNOWN)
    text_format(text, "; %" PRId64 " fails, %" PRId64 " and %" PRId64 " work", variable->failing, below,
                below + variable->multiple);
}

// Shows and clears the rule and the reason.
static void add_row(SizeTable *table, const char *name) {
  Stream *stream = table->stream;
  size_t length = table->rule.bytes.count + (name ? table->name_width : 0) + strlen("   ");
  if (table->is_measuring) {
    table->rule_width =
        table->reason.bytes.count && length > table->rule_width && length <= table->name_width + WIDEST_RULE
            ? length
            : table->rule_width;
  } else {
    text_format(&stream->text, "%*s", INDENT, "");
    if (name)
      stream_show_cell(stream, STYLE_BOLD, slice_of(name), table->name_width);
    if (table->reason.bytes.count)
      stream_show_cell(stream, STYLE_PLAIN, text_slice(&table->rule),
                       table->rule_width -
                           (name && table->rule_width > table->name_width ? table->name_width : 0));
    stream_show(stream, table->reason.bytes.count ? STYLE_FAINT : STYLE_PLAIN,
                text_slice(table->reason.bytes.count ? &table->reason : &table->rule));
    text_add(&stream->text, "\n");
    stream_flush_if_full(stream);
  }
  text_clear(&table->rule);
  text_clear(&table->reason);
}

static bool have_same_rule(const onnxcheck_variable *a, const onnxcheck_variable *b) {
  return a->low == b->low && a->high == b->high && a->multiple == b->multiple &&
         a->remainder == b->remainder && a->below == b->below && a->above == b->above;
}

// The parts of the simple rule come in the order of their variables.
static void add_free_variables(SizeTable *table) {
  const onnxcheck_requirement *part = table->sizes->simple, *before = NULL;
  for (const onnxcheck_variable *variable = table->sizes->variables; variable; variable = variable->next) {
    const onnxcheck_requirement *own = part && part->variable == variable ? part : NULL;
    part = own ? part->next : part;
    if (variable->formula)
      continue;
    if (own && before && variable->multiple > 1 && have_same_rule(before->variable, variable) &&
        strcmp(before->location->path, own->location->path) == 0) {
      text_add(&table->rule, "the same");
    } else if (own) {
      add_own_rule(&table->rule, variable);
      text_add(&table->reason, own->reason);
      add_failing(&table->reason, variable);
    } else {
      text_add(&table->rule, variable->is_related ? "see below" : "any");
    }
    if (variable->may_be_empty)
      text_add(&table->rule, variable->may_be_empty == ONNXCHECK_YES ? "; may be 0 (an empty cache)"
                                                                     : "; not 0 (no empty cache)");
    add_row(table, variable->name);
    before = own;
  }
}

static void add_rows(SizeTable *table) {
  add_free_variables(table);
  for (const onnxcheck_requirement *part = table->sizes->simple; part; part = part->next) {
    if (part->variable && !part->variable->formula)
      continue;
    if (part->variable)
      text_format(&table->rule, "%s = %s", part->variable->name, part->variable->formula);
    else
      text_add(&table->rule, part->is_never_met ? "no size" : part->condition);
    text_add(&table->reason, part->reason);
    add_row(table, NULL);
  }
}

static void add_closing(Stream *stream, const onnxcheck_sizes *sizes) {
  Text line = {.heap = stream->text.heap};
  for (const onnxcheck_variable *variable = sizes->variables; sizes->has_example && variable;
       variable = variable->next)
    text_format(&line, "%s%s=%" PRId64 "%s", variable == sizes->variables ? "For example " : "",
                variable->name, variable->example, variable->next ? ", " : ". ");
  text_add(&line, !sizes->has_example ? "No size is known to work."
                  : !sizes->variables ? "Every size is fixed."
                  : !sizes->gap       ? "The rule is complete."
                                      : "");
  if (sizes->variables && sizes->gap)
    text_format(&line, "%sThere may be more requirements, since %s.", sizes->has_example ? "" : " ",
                sizes->gap);
  text_format(&stream->text, "%*s", INDENT, "");
  stream_fit(stream, STYLE_PLAIN, text_slice(&line), INDENT, INDENT);
  text_add(&stream->text, "\n\n");
  text_free(&line);
}

void sizes_add_text(Stream *stream, const char *path, const onnxcheck_sizes *sizes) {
  SizeTable table = {stream, sizes, .is_measuring = true, .rule.heap = stream->text.heap,
                     .reason.heap = stream->text.heap};
  for (const onnxcheck_variable *variable = sizes->variables; variable; variable = variable->next)
    table.name_width =
        variable->formula ? table.name_width : cell_width(table.name_width, slice_of(variable->name));
  add_rows(&table);
  table.is_measuring = false;
  stream_show(stream, STYLE_BOLD, slice_of(path));
  text_add(&stream->text, "\n");
  add_rows(&table);
  add_closing(stream, sizes);
  text_free(&table.rule);
  text_free(&table.reason);
}
