// Where an operator's specification is published.
#include "base/utf8.h"
#include "schema/schema_file.h"

// "ai.onnx.ml" has its pages under "onnx_aionnxml_". In the default domain each version has an anchor.
static void add_standard_link(Text *link, const Schema *schema) {
  text_add(link, "https://onnx.ai/onnx/operators/onnx_");
  for (const char *letter = schema->domain; *letter; letter++)
    text_add_slice(link, (Slice){letter, *letter != '.'});
  text_format(link, "_%s.html", schema->name);
  if (*schema->domain)
    return;
  text_add(link, "#");
  for (const char *letter = schema->name; *letter; letter++)
    text_format(link, "%c", ascii_lower(*letter));
  text_format(link, "-%d", (int)schema->since);
}

// ONNX Runtime publishes no page for its layout domains, or for what it adds to the default one.
void schema_add_link(Text *link, const Schema *schema) {
  if (schema->origin == SCHEMA_STANDARD)
    add_standard_link(link, schema);
  else if (schema->origin == SCHEMA_VENDOR && strcmp(schema->domain, "com.microsoft") == 0)
    text_format(link, "https://github.com/microsoft/onnxruntime/blob/main/docs/ContribOperators.md#%s.%s",
                schema->domain, schema->name);
}
