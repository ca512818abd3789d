// What baselines know a finding by. It rests on names, never on where a node stands in its graph.
// Users keep these in files, so a change to how they are made voids every baseline.
#pragma once

#include "base/map.h"
#include "diag/findings.h"
#include "ir/model.h"

enum { IDENTITY_DIGITS = 16 };

typedef struct {
  char hex[IDENTITY_DIGITS + 1];
} Identity;

// `taken` starts empty and is shared by one model's findings, which then all get different identities.
Identity identity_of(const Model *model, const Finding *finding, Map *taken);
// Of the declaration or initializer that the place is, or is in; or NULL.
const Name *value_name_at(Place place);
