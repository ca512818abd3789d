// `onnxcheck diff` in Markdown.
#include "base/limits.h"
#include "report/markdown.h"
#include "report/markdown_text.h"

// It comes first, so that it is there however much is left out.
static void add_totals(Page *page, const onnxcheck_diff *diff) {
  size_t count = 0, failing = 0;
  for (const onnxcheck_difference *difference = diff->differences; difference;
       difference = difference->next) {
    count++;
    failing += difference->fails;
  }
  Text *out = page->draft;
  if (count)
    text_format(out, "\n**%zu change%s", count, PLURAL(count));
  else
    text_add(out, "\n**no changes");
  if (failing)
    text_format(out, ", of which %zu fail%s", failing, failing == 1 ? "s" : "");
  text_add(out,
           diff->has_compared_weights ? "**\n" : "** (weights were not compared; `--deep` compares them)\n");
  page_add(page, TIER_TABLE, NULL);
}

// Returns the first difference under the next heading.
static const onnxcheck_difference *add_group(Page *page, const onnxcheck_difference *difference) {
  Text *out = page->draft;
  const char *heading = difference->heading;
  size_t most = outcome_most_shown(page->outcome, LIMIT_MARKDOWN_ITEMS);
  text_add(out, "\n#### ");
  markdown_add_prose(out, slice_of(heading));
  text_add(out, "\n\n");
  size_t count = 0;
  for (; difference && strcmp(difference->heading, heading) == 0; difference = difference->next) {
    if (++count > most)
      continue;
    text_add(out, difference->fails ? "- **fails**: " : "- ");
    markdown_add_prose(out, slice_of(difference->message));
    text_add(out, "\n");
    page_add(page, TIER_TABLE, NULL);
  }
  if (count > most) {
    text_format(out, "- and %zu more\n", count - most);
    page_add(page, TIER_TABLE, NULL);
  }
  return difference;
}

void markdown_add_diff(Page *page, const onnxcheck_diff *diff) {
  add_totals(page, diff);
  for (const onnxcheck_difference *difference = diff->differences; difference;)
    difference = add_group(page, difference);
}
