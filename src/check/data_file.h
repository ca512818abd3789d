// Finds the files of external data, and never opens one that lies outside the model's folder.
#pragma once

#include "check/tensor.h"

// NULL if the file cannot be used. Each location is looked at once, and its finding counts the tensors.
const ExternalFile *data_file_at(Checker *checker, const Name *location, const TensorSite *site);
