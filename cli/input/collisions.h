// Keeps apart the different outputs that several reports or GraalVM files give one path.
#pragma once

#include "input/sources.h"

// Puts the name of its source before each such path, as "client/app" and "server/app". Records are
// left alone: theirs are paths on this machine, where the latest output stands.
void bs_separate_collisions(struct bs_source *sources);
