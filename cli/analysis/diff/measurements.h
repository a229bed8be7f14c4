// The quantities by which a change can be broken down.
#pragma once

#include "export/metrics/metric_registry.h"
#include "export/metrics/scope.h"

enum bs_breakdown : uint8_t {
    BS_UNIT_BYTES,
    BS_SYMBOL_BYTES,
    BS_SECTION_BYTES,
    BS_COMPILE_TIME, // as one measurement
    BS_STAGE_TIME,
    BS_FAMILY_TIME,
    BS_PASS_TIME,
    BS_FUNCTION_TIME,
    BS_STEP_TIME,
    BS_STEP_CPU_TIME,
    BS_STEP_PEAK_RSS,
    BS_CRITICAL_STEP_TIME,
    BS_UNIT_CPU_TIME,
    BS_UNIT_PEAK_RSS,
    BS_UNIT_TYPES,
    BS_UNIT_FIELDS,
    BS_UNIT_METHODS,
    BS_FUNCTION_CHECKS, // with its virtual calls
};

enum bs_size_part : uint8_t {
    BS_FILE_BYTES,
    BS_CODE_BYTES,
    BS_DATA_BYTES,
    BS_BSS_BYTES,
    BS_RAM_BYTES,
    BS_FILE_AND_BSS_BYTES
};

struct bs_cause_query {
    enum bs_breakdown breakdown;
    enum bs_size_part part;   // for the bytes of units and symbols
    bool counts_only_symbols; // for those of units
};

struct bs_measurement {
    bs_string_id name;
    bs_string_id group;       // a pass's family, or a symbol's unit; may be null
    bs_string_id folded_into; // for a symbol that the linker folded
    bool is_synthetic;        // as in struct bs_size_row
    double value;             // a time is in seconds
};

enum bs_measure bs_get_breakdown_measure(enum bs_breakdown breakdown);
// An array.
struct bs_measurement *bs_take_measurements(const struct bs_scope *scope,
                                            struct bs_cause_query query);
