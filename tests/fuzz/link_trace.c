// Fuzzes the parser of linkers' traces.
#include "binutils/link_trace.h"
#include "util/array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bs_loaded_file *files = nullptr;
    char *other_output = nullptr;
    bs_parse_link_trace((const char *)data, size, &files, &other_output);
    if (arrlenu(other_output) > size)
        abort();
    arrfree(files);
    arrfree(other_output);
    return 0;
}
