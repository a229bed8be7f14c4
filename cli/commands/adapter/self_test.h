// Tests an adapter in its compiler, before it is used in a build.
#pragma once

#include "commands/adapter/compiler.h"

// Compiles samples with and without the adapter that the loader now finds. Each object must be the
// same both ways, and the counters must have their known values. Runs in a scratch directory.
bool bs_test_adapter(const struct bs_compiler *compiler, struct bs_error *error);
