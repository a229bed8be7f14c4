// libFuzzer's entry to the reader of recordings.
#include "export/jfr/jfr.h"

#include "export/jfr/chunk.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static bool parse_recording(const uint8_t *bytes, size_t length) {
    struct bs_report report;
    const bool is_read = bs_parse_jfr((const char *)bytes, length, &report, &(struct bs_error){});
    if (is_read)
        bs_free_report(&report);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // The checksum stops almost every mutation, so a rejected input gets a valid one and another
    // try.
    if (size >= BS_JFR_CHECKSUM_BYTES && !parse_recording(data, size)) {
        uint8_t *copy = memcpy(bs_allocate(size, 1), data, size);
        bs_jfr_seal(copy, size);
        parse_recording(copy, size);
        free(copy);
    }
    return 0;
}
