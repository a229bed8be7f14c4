// Recovers the records that objects carry inside them.
#pragma once

#include "model/model.h"

// Adds a unit for each linked object that has no record but carries one, as those from a compiler
// cache or a remote compile do under `embed`.
void bs_add_embedded_units(struct bs_report *report);
