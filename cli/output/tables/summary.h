// The page that `run` prints. It fits one screen.
#pragma once

#include "export/metrics/scope.h"
#include "output/views/page.h"

struct bs_page bs_build_summary(const struct bs_scope *scope);
