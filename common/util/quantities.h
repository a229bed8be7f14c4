// Numbers as people read them.
#pragma once

#include "util/string_id.h"

bs_string_id bs_format_integer(long long number); // as "1,234"
bs_string_id bs_format_bytes(double bytes);       // as "12.3 KiB"
bs_string_id bs_format_duration(double us);       // as "45.0 ms"
// As "1 unit" or "1,200 units".
bs_string_id bs_format_count(int64_t count, const char *noun);
