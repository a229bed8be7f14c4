// Resolves the paths in the record of a remote compile, whose host does not know in which directory
// the compile was started.
#pragma once

#include "model/model.h"

// Makes the paths in `record` relative to the root of `report`, where `holder` is the object or
// archive that it came in. Leaves any other record as it is.
void bs_resolve_remote_record(struct bs_report *record, const struct bs_report *report,
                              bs_string_id holder);
