// libFuzzer entry for limits files, and through them for rules.
#include "input/limits_file.h"

#include "util/array.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memcpy(bs_allocate(size + 1, 1), data, size);
    struct bs_rule *rules = nullptr;
    bs_parse_limits(text, size, &rules, &(struct bs_error){});
    arrfree(rules);
    free(text);
    return 0;
}
