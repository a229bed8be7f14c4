// Keeps a link's generated objects for `run`, which reads their references after the build.
#pragma once

#include <stddef.h>

// Saves the object `name` of the current link, unless it is saved already or no report follows. It
// does not allocate, and any thread can call it. A copy that is cut short is no valid object.
void bs_save_lto_object(const char *name, const char *bytes, size_t length);
