#include "util/quantities.h"

#include <math.h>
#include <stdlib.h>

bs_string_id bs_format_integer(long long number) {
    if (llabs(number) < 1000)
        return bs_format("%lld", number);
    return bs_format("%s,%03lld", bs_format_integer(number / 1000), llabs(number % 1000));
}

// Three significant digits.
static bs_string_id format_with_unit(double number, const char *unit) {
    const double size = fabs(number);
    return bs_format("%.*f %s", size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, number, unit);
}

bs_string_id bs_format_bytes(double bytes) {
    const double size = fabs(bytes);
    if (size < 0x1p10)
        return bs_format("%.0f B", bytes);
    if (size < 0x1p20)
        return format_with_unit(bytes / 0x1p10, "KiB");
    return size < 0x1p30 ? format_with_unit(bytes / 0x1p20, "MiB")
                         : format_with_unit(bytes / 0x1p30, "GiB");
}

bs_string_id bs_format_duration(double us) {
    return fabs(us) < 999'500 ? format_with_unit(us / 1e3, "ms") : format_with_unit(us / 1e6, "s");
}

bs_string_id bs_format_count(int64_t count, const char *noun) {
    return bs_format("%s %s%s", bs_format_integer(count), noun, count == 1 ? "" : "s");
}
