// The report inside a chunk: our JSON, deflated. The chunk's symbols hold many of the same names,
// and serve as the dictionary.
#pragma once

#include "export/jfr/encoding.h"
#include "model/model.h"

// Appends the JSON's size, then the deflated bytes as a string.
bool bs_jfr_put_payload(uint8_t **out, const struct bs_report *report, struct bs_cursor dictionary,
                        struct bs_error *error);

// Sets the cursor's error once the sizes of a recording's payloads, which `total_bytes` adds up,
// pass the limit.
bool bs_jfr_take_payload(struct bs_cursor *in, struct bs_report *report,
                         struct bs_cursor dictionary, uint64_t *total_bytes);
