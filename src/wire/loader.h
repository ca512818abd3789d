// What the files that turn records into the model's structs share. After a flaw, or once memory has run out,
// their functions leave things unfilled: model_load() then throws the model away.
#pragma once

#include "ir/model.h"
#include "wire/repeats.h"

typedef struct {
  Decoder decoder;
  Repeats repeats;
  Repeats whole_nodes, entries; // apart, since the same bytes can also be the end of a node, or a NamePair
  Model *model;
  Arena *arena;
  Arena operand_arena; // within that one
  const Name *empty_name;
  const Name *last_output;  // the first of the node that was decoded last, or the empty name
  const Function *function; // the one being loaded, or NULL
} Loader;

// Fills one zeroed item from a message.
typedef void (*LoadItem)(Loader *loader, const Part *part, void *item);

// Loads all of a field's messages into an ARRAY.
#define LOAD_ARRAY(loader, record, number, load_item, array) \
  ((array).at = load_items(loader, record, number, load_item, sizeof(*(array).at), &(array).count))
void *load_items(Loader *loader, Record *record, uint32_t number, LoadItem load_item, size_t size,
                 size_t *count);
// A singular message; NULL if it is absent.
void *load_optional(Loader *loader, Record *record, uint32_t number, LoadItem load_item, size_t size);

// For an item that is the same wherever it stands: copies an earlier one with the same bytes, or else has
// `decode` fill it.
void load_or_copy(Loader *loader, const Part *part, LoadItem decode, void *item, size_t size);

// Never NULL.
static inline const Name *load_name(Loader *loader, ProtobufCBinaryData bytes) {
  const Name *name =
      bytes.len ? names_intern(&loader->model->names, (Slice){(const char *)bytes.data, bytes.len}) : NULL;
  return name ? name : loader->empty_name;
}

// A bulk field, which stays in the file if it takes more than `longest` bytes there. `decoded` is
// protobuf-c's array, or the data of its bytes.
List load_list(Loader *loader, const Record *record, uint32_t number, const void *decoded, size_t longest);
// NULL if there are none.
const Notes *load_notes(Loader *loader, Record *record, uint32_t doc_number, ProtobufCBinaryData doc,
                        uint32_t metadata_number);

// Each is a LoadItem for the struct of its name.
void load_name_pair(Loader *loader, const Part *part, void *item);
void load_tensor(Loader *loader, const Part *part, void *item);
void load_sparse_tensor(Loader *loader, const Part *part, void *item);
void load_declared_type(Loader *loader, const Part *part, void *item);
void load_declaration(Loader *loader, const Part *part, void *item);
void load_attribute(Loader *loader, const Part *part, void *item);
void load_node(Loader *loader, const Part *part, void *item);
void load_node_devices(Loader *loader, const Part *part, void *item);
void load_function(Loader *loader, const Part *part, void *item);
void load_opset_import(Loader *loader, const Part *part, void *item);

// Whether a copy will do for a repeat of it. Graphs and external data are filled in later, each for itself.
bool attribute_can_be_copied(const Attribute *attribute);
// For the same bytes, `distance` further on in the file (modulo 2^32).
void copy_attribute(Loader *loader, const Attribute *original, uint32_t distance, Attribute *attribute);

// NULL for no part.
Graph *load_graph(Loader *loader, const Part *part, GraphRole role, size_t position);
