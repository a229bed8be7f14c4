// What `optimize` prints.
#pragma once

#include "commands/optimize/results.h"
#include "output/views/page.h"

// `directory` has the files, and `patch_root` is as bs_write_recipes returns it.
struct bs_page bs_build_optimization_page(const struct bs_project *project,
                                          const struct bs_optimization *optimization,
                                          bs_string_id directory, bs_string_id patch_root);
