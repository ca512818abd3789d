// The parts of the Markdown report besides findings. Each adds to the page's current section.
#pragma once

#include "report/page.h"

// markdown_tables.c

void markdown_add_sizes(Page *page, const onnxcheck_sizes *sizes);
void markdown_add_verdicts(Page *page, const onnxcheck_verdict *verdicts);
void markdown_add_values(Page *page, const onnxcheck_result *result);

// markdown_info.c

void markdown_add_info(Page *page, const onnxcheck_info *info);

// markdown_diff.c

void markdown_add_diff(Page *page, const onnxcheck_diff *diff);
