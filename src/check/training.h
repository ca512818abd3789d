// The model's training_info.
#pragma once

#include "check/graph.h"

// `outer` is the open walk of the main graph, or NULL if there is none.
void check_training(Checker *checker, OpenGraph *outer);
