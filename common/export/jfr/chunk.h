// How our chunks are laid out, for the writer and the reader alike:
//
//   header, metadata, events, a checkpoint with threads and stacks, a checkpoint with the symbols
//   and the report
//
// The report is our JSON of the chunk's units and images, deflated. It leaves out the spans, which
// are the events that follow each unit's own. Its last field, and so the chunk's last bytes, is a
// checksum of the chunk.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define BS_JFR_MAGIC "FLR" // with its NUL
// The first of the metadata's strings.
#define BS_JFR_SIGNATURE "buildstats"

// Changes when the layout, a type's id or the fields of a span's event do.
enum { BS_JFR_FORMAT_VERSION = 1 };

// Big-endian.
struct [[gnu::packed]] bs_jfr_header {
    char magic[sizeof BS_JFR_MAGIC];
    uint16_t major, minor;
    uint64_t length;
    uint64_t checkpoint_offset, metadata_offset;
    uint64_t start_ns, duration_ns;
    uint64_t start_ticks, ticks_per_second;
    uint32_t flags;
};

enum { BS_JFR_CHECKSUM_BYTES = 8 };

// Both take a whole chunk. The first fills in its checksum.
void bs_jfr_seal(uint8_t *chunk, size_t length);
bool bs_jfr_is_sealed(const uint8_t *chunk, size_t length);
