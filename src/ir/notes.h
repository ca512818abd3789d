// Free text, and pairs of keys and values, which many kinds of record have.
#pragma once

#include "base/names.h"
#include "ir/list.h"

typedef struct {
  const Name *key;
  List value; // bytes
} Entry;

// A record's doc_string and metadata_props.
typedef struct {
  List doc; // bytes
  ARRAY(Entry) metadata;
} Notes;

typedef struct {
  const Name *key, *value;
} NamePair;
