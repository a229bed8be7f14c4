// What built a scope, in the words of GraalVM's general_info.
#pragma once

#include "export/metrics/scope.h"

// Where units differ, each value is the one behind the most code. Null where no unit has one.
struct bs_toolchain bs_main_toolchain(const struct bs_scope *scope);

// The texts of general_info under their dotted names, as an array. Empty if the scope has no unit.
struct bs_imported_metric *bs_get_general_info(const struct bs_scope *scope);
