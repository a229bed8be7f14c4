// Tells whether this compiler runs on a remote icecream host. There it has no files of the
// user's, and only the object goes back.
#pragma once

// Stands for the object in a record made there, whose paths are as the compiler spelled them.
#define BS_REMOTE_OBJECT "<farmed out>"

bool bs_is_remote_compile(void);
