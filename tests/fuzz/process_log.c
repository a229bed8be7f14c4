// Fuzzes the parser of process logs, and the steps that are made from it. They are those of a run
// that did not finish, since the others make it measure files and run Ninja.
#include "analyze.h"
#include "input/steps/steps.h"
#include "model/descriptors.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct bs_report report = bs_create_report();
    bs_add_logged_steps(&report, bs_intern("/records"), (const char *)data, size, nullptr, 0);
    struct bs_error error = {};
    if (!bs_validate_steps(&report, &error))
        abort();
    report.machine.parallelism = 2;
    report.machine.memory_limit_bytes = 1 << 30;
    analyze_report(report);
    return 0;
}
