// Searches the running program's own executable for evidence of what it is.
#pragma once

// Whether a read-only segment of the main program contains `text`.
bool bs_program_contains(const char *text);
