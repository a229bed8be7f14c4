// Tells the user how to get an adapter for the compiler that this process is.
#pragma once

// Disables recording, with a warning that starts with the formatted text. Allocates nothing.
[[gnu::format(printf, 1, 2)]] void bs_request_adapter(const char *format, ...);
