// Fuzzes the reader of our JSON, and the analyses behind it.
#include "analyze.h"
#include "storage/report_json.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bs_report report;
    if (bs_parse_report((const char *)data, size, &report, &(struct bs_error){}))
        analyze_report(report);
    return 0;
}
