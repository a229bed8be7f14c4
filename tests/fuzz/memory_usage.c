// Fuzzes the parser of linkers' tables of memory regions.
#include "binutils/memory_usage.h"
#include "util/array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bs_memory_usage usage = bs_parse_memory_usage((const char *)data, size);
    if (usage.start + usage.length > size)
        abort();
    arrfree(usage.regions);
    return 0;
}
