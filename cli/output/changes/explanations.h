// Words the likely cause of a limit that did not hold.
#pragma once

#include "analysis/gate/gate.h"

// Sets the cause of each such finding, where one is found.
void bs_explain_findings(struct bs_gate *gate);

// The same for a change that no rule judged. Null if no cause is known.
bs_string_id bs_explain_metric_change(const struct bs_subject *subject, bs_string_id metric,
                                      double before, double after);
