// Errors that I/O and parsers return to their callers.
#pragma once

// Zeroed is "no error". It is sticky, as a stream's error indicator is: the first error stays, so a
// caller may run several steps and check once. A function that returns bool beside it returns false
// if the error is set.
struct bs_error {
    char message[2048];
};

static inline bool bs_has_error(const struct bs_error *error) {
    return *error->message;
}

// Each returns false, for `return bs_set_error(...)`, and allocates nothing.
[[gnu::format(printf, 2, 3)]] bool bs_set_error(struct bs_error *error, const char *format, ...);
// Puts the text before the message, as "cannot read FILE: ".
[[gnu::format(printf, 2, 3)]] bool bs_prefix_error(struct bs_error *error, const char *format, ...);
