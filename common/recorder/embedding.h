// The form of a record that travels inside an object.
#pragma once

#include "model/model.h"

// Holds only what every compile of the same source gives, so that the object stays reproducible:
// counters and sites, and no times. The caller frees it.
char *bs_make_embeddable_record(const struct bs_unit *unit, size_t *length);

// Whether every record keeps the name of a site's function. Views show it unless the front end
// bound the call, and a lambda's sites pair across builds by it.
bool bs_needs_function_name(const struct bs_site *site, const struct bs_function *function);
