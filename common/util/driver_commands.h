// How the preload library hands the commands of compiler drivers to `compare`.
#pragma once

// The directory for them. A file there is named by its start time, and is a series of texts that
// each end in a NUL: the working directory, the program, the number of arguments, the arguments,
// and the environment.
#define BS_RUN_COMMANDS "BUILDSTATS_RUN_COMMANDS"
