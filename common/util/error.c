#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool bs_set_error(struct bs_error *error, const char *format, ...) {
    if (!bs_has_error(error)) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool bs_prefix_error(struct bs_error *error, const char *format, ...) {
    const struct bs_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t length = strlen(error->message);
    (void)snprintf(error->message + length, sizeof error->message - length, "%.*s",
                   (int)(sizeof error->message - length - 1), cause.message);
    return false;
}
