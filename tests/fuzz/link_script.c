// Fuzzes the parser of linker scripts.
#include "binutils/link_script.h"
#include "util/array.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    struct bs_script_item *items = bs_parse_link_script(text);
    int group_depth = 0;
    bs_each (item, items)
        group_depth += (item->kind == BS_SCRIPT_GROUP_START) - (item->kind == BS_SCRIPT_GROUP_END);
    if (group_depth != 0)
        abort();
    arrfree(items);
    free(text);
    return 0;
}
