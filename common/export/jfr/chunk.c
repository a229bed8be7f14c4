#include "export/jfr/chunk.h"

#include <string.h>
#include <xxhash.h>

static XXH64_canonical_t get_checksum(const uint8_t *chunk, size_t length) {
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(chunk, length - BS_JFR_CHECKSUM_BYTES));
    return checksum;
}

void bs_jfr_seal(uint8_t *chunk, size_t length) {
    const XXH64_canonical_t checksum = get_checksum(chunk, length);
    memcpy(chunk + length - sizeof checksum, &checksum, sizeof checksum);
}

bool bs_jfr_is_sealed(const uint8_t *chunk, size_t length) {
    const XXH64_canonical_t checksum = get_checksum(chunk, length);
    return memcmp(chunk + length - sizeof checksum, &checksum, sizeof checksum) == 0;
}
