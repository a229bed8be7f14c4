// Messages on standard error.
#pragma once

#include "util/error.h"

// Prints one line, with control characters made visible. `level` is as "warning".
[[gnu::format(printf, 2, 3)]] void bs_print_diagnostic(const char *level, const char *format, ...);

// The rest is for the command alone. Code in a host process never exits.

enum { BS_EXIT_BAD_INPUT = 2 };

// Calls the fatal error handler, and if that returns, prints the message and exits with
// BS_EXIT_BAD_INPUT.
[[noreturn, gnu::format(printf, 1, 2)]] void bs_exit_with_error(const char *format, ...);
// Does so if `error` is set.
void bs_exit_on_error(const struct bs_error *error);

// Null removes the handler. `run` sets one, since a failure to record must not fail the build.
typedef void bs_fatal_error_handler(const char *message, void *context);
void bs_set_fatal_error_handler(bs_fatal_error_handler *handler, void *context);
