// libFuzzer entry for the reader of GraalVM's files.
#include "input/graalvm.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bs_report report;
    // A name with no suffix has no sibling, so no file is read.
    if (bs_parse_graalvm("input", (const char *)data, size, &report, &(struct bs_error){}))
        bs_free_report(&report);
    return 0;
}
