#include "util/diagnostic.h"

#include "util/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bs_fatal_error_handler *fatal_error_handler;
static void *fatal_error_context;

void bs_print_diagnostic(const char *level, const char *format, ...) {
    struct bs_error text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    bs_mask_controls(text.message);
    (void)fprintf(stderr, "buildstats: %s: %s\n", level, text.message);
}

void bs_exit_with_error(const char *format, ...) {
    struct bs_error error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    bs_fatal_error_handler *const handler = fatal_error_handler;
    fatal_error_handler = nullptr;
    if (handler)
        handler(error.message, fatal_error_context);
    bs_print_diagnostic("error", "%s", error.message);
    // Not exit: other threads may be running, and what is still allocated is no leak.
    (void)fflush(nullptr);
    _Exit(BS_EXIT_BAD_INPUT);
}

void bs_exit_on_error(const struct bs_error *error) {
    if (bs_has_error(error))
        bs_exit_with_error("%s", error->message);
}

void bs_set_fatal_error_handler(bs_fatal_error_handler *handler, void *context) {
    fatal_error_handler = handler;
    fatal_error_context = context;
}
