// cmocka, and a seeded source of random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static uint64_t random_state = 1;

static inline void seed_random(uint64_t seed) {
    random_state = seed;
}

// From 0 to before `bound`.
static inline int32_t draw_random(int64_t bound) {
    random_state = (random_state * UINT64_C(6364136223846793005)) + UINT64_C(1442695040888963407);
    return (int32_t)((int64_t)(random_state >> 33U) % bound);
}

#define assert_contains(text, part)                                 \
    do {                                                            \
        if (!strstr(text, part))                                    \
            fail_msg("\"%s\" does not contain \"%s\"", text, part); \
    } while (false)
