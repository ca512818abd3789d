#include "report/size_words.h"

#include <inttypes.h>

typedef struct {
  const onnxcheck_sizes *sizes;
  SizeRowHandler handle;
  void *context;
  Text rule, reason;
} SizeRows;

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
  if (variable->failing == ONNXCHECK_UNKNOWN)
    return;
  int64_t below = variable->failing - (variable->failing - variable->low) % variable->multiple;
  text_format(text, "; %" PRId64 " fails, %" PRId64 " and %" PRId64 " work", variable->failing, below,
              below + variable->multiple);
}

static void add_row(SizeRows *rows, const char *name) {
  rows->handle(rows->context, name, text_slice(&rows->rule), text_slice(&rows->reason));
  text_clear(&rows->rule);
  text_clear(&rows->reason);
}

static bool have_same_rule(const onnxcheck_variable *a, const onnxcheck_variable *b) {
  return a->low == b->low && a->high == b->high && a->multiple == b->multiple &&
         a->remainder == b->remainder && a->below == b->below && a->above == b->above;
}

// The parts of the simple rule come in the order of their variables.
static void add_free_variables(SizeRows *rows) {
  const onnxcheck_requirement *part = rows->sizes->simple, *before = NULL;
  for (const onnxcheck_variable *variable = rows->sizes->variables; variable; variable = variable->next) {
    const onnxcheck_requirement *own = part && part->variable == variable ? part : NULL;
    part = own ? part->next : part;
    if (variable->formula)
      continue;
    if (own && before && variable->multiple > 1 && have_same_rule(before->variable, variable) &&
        strcmp(before->location->path, own->location->path) == 0) {
      text_add(&rows->rule, "the same");
    } else if (own) {
      add_own_rule(&rows->rule, variable);
      text_add(&rows->reason, own->reason);
      add_failing(&rows->reason, variable);
    } else {
      text_add(&rows->rule, variable->is_related ? "see below" : "any");
    }
    if (variable->may_be_empty)
      text_add(&rows->rule, variable->may_be_empty == ONNXCHECK_YES ? "; may be 0 (an empty cache)"
                                                                    : "; not 0 (no empty cache)");
    add_row(rows, variable->name);
    before = own;
  }
}

static void add_rows(SizeRows *rows) {
  add_free_variables(rows);
  for (const onnxcheck_requirement *part = rows->sizes->simple; part; part = part->next) {
    if (part->variable && !part->variable->formula)
      continue;
    if (part->variable)
      text_format(&rows->rule, "%s = %s", part->variable->name, part->variable->formula);
    else
      text_add(&rows->rule, part->is_never_met ? "no size" : part->condition);
    text_add(&rows->reason, part->reason);
    add_row(rows, NULL);
  }
}

void sizes_word_rows(Heap *heap, const onnxcheck_sizes *sizes, SizeRowHandler handle, void *context) {
  SizeRows rows = {sizes, handle, context, {.heap = heap}, {.heap = heap}};
  add_rows(&rows);
  text_free(&rows.rule);
  text_free(&rows.reason);
}

void sizes_word_closing(Text *line, const onnxcheck_sizes *sizes) {
  for (const onnxcheck_variable *variable = sizes->variables; sizes->has_example && variable;
       variable = variable->next)
    text_format(line, "%s%s=%" PRId64 "%s", variable == sizes->variables ? "For example " : "",
                variable->name, variable->example, variable->next ? ", " : ". ");
  text_add(line, !sizes->has_example ? "No size is known to work."
                 : !sizes->variables ? "Every size is fixed."
                 : !sizes->gap       ? "The rule is complete."
                                     : "");
  if (sizes->variables && sizes->gap)
    text_format(line, "%sThere may be more requirements, since %s.", sizes->has_example ? "" : " ",
                sizes->gap);
}
