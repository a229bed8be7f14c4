// Fuzzes the masking of strings in mangled names, and their demangling.
#include "analysis/symbol_names.h"
#include "model/safe_names.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *name = strndup((const char *)data, size);
    if (bs_intern_symbol_name(name) != bs_intern(name) && !bs_has_string_literal(name))
        abort();
    bs_remove_ordinals(bs_demangle(bs_intern(name)));
    bs_get_qualified_name(bs_intern(name));
    free(name);
    return 0;
}
