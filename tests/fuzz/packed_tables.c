// Fuzzes what a record's packed tables hold. The input is compressed here, since hardly any change
// to a real record would get past its checksum.
#include "storage/packed_tables.h"
#include "analyze.h"
#include "model/descriptors.h"
#include "storage/base64.h"

#include <zstd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *frame = bs_allocate(ZSTD_compressBound(size), 1);
    BS_AUTO_ARRAY char *text =
        bs_encode_base64(frame, ZSTD_compress(frame, ZSTD_compressBound(size), data, size, 1));
    free(frame);
    struct bs_report report = bs_create_report();
    arrput(report.units, bs_create_unit());
    struct bs_unit *unit = report.units;
    unit->source = bs_intern("unit.c");
    unit->object.path = bs_intern("unit.o");
    struct bs_error error = {};
    if (bs_unpack_tables(text, arrlenu(text), unit, &error) &&
        bs_validate_fields(&bs_unit_descriptor, unit, &error)) {
        bs_compress_tables(&bs_unit_descriptor, unit);
        analyze_report(report);
    } else {
        bs_free_report(&report);
    }
    return 0;
}
