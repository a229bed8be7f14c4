// Gives one path to a file that compiles reached by several, as through a symbolic link.
#pragma once

#include "model/model.h"

// Applies to headers, and to the files of sites. It needs the files, and so a report with a root.
//
// The path that stays is the real one. If that is outside the root and another is inside, it is the
// first of those, since a report should not depend on where a link leads on one machine.
void bs_unify_file_paths(struct bs_report *report);
