// Device configurations, and how nodes are sharded over them.
#pragma once

#include "check/checker.h"

// Call it when every graph has been walked.
void check_devices(Checker *checker);
