// What Git knows of the change between a baseline and a build.
#pragma once

#include "analysis/gate/gate.h"

// The trailers of the commits after the baseline's, or without one those of the build's own
// commit, as an array. `baseline` may be null.
struct bs_waiver *bs_read_waivers(const struct bs_report *baseline, const struct bs_report *build);

// Sets each finding's location. A cause that has a file but no line gets one that the change
// touched.
void bs_locate_findings(struct bs_gate *gate, const struct bs_report *baseline,
                        const struct bs_report *build);
