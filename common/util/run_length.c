// Each cell is a token above 0. A 0 and a count stand for that many more of the last token.
#include "util/run_length.h"

#include "util/array.h"

#include <sys/param.h>

enum { REPEAT = 0 };

static uint64_t get_token_at(enum bs_run_coding coding, const int64_t *cells, size_t row) {
    if (coding == BS_AS_VALUES)
        return (uint64_t)MAX(cells[row], -1) + 2;
    const int64_t step = cells[row] - (row ? cells[row - 1] : 0);
    return step < 0 ? (uint64_t)-step * 2 : ((uint64_t)step * 2) + 1;
}

void bs_put_runs(uint8_t **out, enum bs_run_coding coding, const int64_t *cells, size_t count) {
    const size_t capacity = (count + 1) * BS_MAX_NUMBER_LENGTH;
    uint8_t *at = arraddnptr(*out, capacity);
    uint64_t next_token = count ? get_token_at(coding, cells, 0) : 0;
    for (size_t row = 0, end = 0; row < count; row = end) {
        const uint64_t token = next_token;
        for (end = row + 1;
             end < count && (next_token = get_token_at(coding, cells, end)) == token;)
            end++;
        at += bs_encode_number(at, token);
        if (end - row == 2) {
            at += bs_encode_number(at, token);
        } else if (end - row > 2) {
            *at++ = REPEAT;
            at += bs_encode_number(at, end - row - 1);
        }
    }
    arrsetlen(*out, (size_t)(at - *out));
}

// Most numbers have one byte, and `*at` can stay in a register, as `in->at` cannot.
static inline uint64_t take_token(struct bs_cursor *in, const uint8_t **at, const uint8_t *end) {
    if (*at < end && **at < BS_MORE_BYTES)
        return *(*at)++;
    // A digest has six bytes. Far from the end, they need no checks.
    if (end - *at >= BS_MAX_NUMBER_LENGTH) {
        uint64_t number = 0;
#pragma GCC unroll 8
        for (unsigned i = 0; i < BS_MAX_NUMBER_LENGTH - 1; i++) {
            number |= (uint64_t)((*at)[i] % BS_MORE_BYTES) << (7 * i);
            if ((*at)[i] < BS_MORE_BYTES) {
                *at += i + 1;
                return number;
            }
        }
    }
    in->at = *at;
    const uint64_t number = bs_take_number(in);
    *at = in->at;
    return number;
}

[[gnu::always_inline]] static inline bool take_runs(struct bs_cursor *in, enum bs_run_coding coding,
                                                    int64_t *cells, size_t count) {
    const uint8_t *at = in->at;
    const uint8_t *const end = in->end;
    uint64_t cell = 0;
    uint64_t delta = 0;
    for (size_t row = 0; row < count;) {
        const uint64_t token = take_token(in, &at, end);
        if (token != REPEAT) {
            if (coding == BS_AS_VALUES)
                cell = token - 2;
            else
                delta = token % 2 ? token / 2 : -(token / 2);
            cells[row++] = (int64_t)(cell += delta);
            continue;
        }
        uint64_t copies = take_token(in, &at, end);
        if (!copies || copies > count - row) {
            in->at = at;
            return bs_reject_input(in, "a run has %llu cells, and its column has %zu left",
                                   (unsigned long long)copies, count - row);
        }
        for (; copies; copies--)
            cells[row++] = (int64_t)(cell += delta);
    }
    in->at = at;
    return !bs_has_error(in->error);
}

bool bs_take_runs(struct bs_cursor *in, enum bs_run_coding coding, int64_t *cells, size_t count) {
    return coding == BS_AS_VALUES ? take_runs(in, BS_AS_VALUES, cells, count)
                                  : take_runs(in, BS_AS_DELTAS, cells, count);
}
