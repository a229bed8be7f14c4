#include "export/metrics/intervals.h"

#include "util/array.h"

#include <sys/param.h>

static int compare_by_time(const void *first, const void *second) {
    return bs_order(((const struct bs_level *)first)->time_us,
                    ((const struct bs_level *)second)->time_us);
}

struct bs_level *bs_sum_intervals(const struct bs_interval *intervals) {
    BS_AUTO_ARRAY struct bs_level *changes = nullptr;
    bs_each (interval, intervals) {
        if (interval->end_us > interval->start_us && interval->amount > 0) {
            arrput(changes, ((struct bs_level){interval->start_us, interval->amount}));
            arrput(changes, ((struct bs_level){interval->end_us, -interval->amount}));
        }
    }
    bs_sort(changes, compare_by_time);
    struct bs_level *levels = nullptr;
    struct bs_level level = {};
    bs_each (change, changes) {
        level.integral += (double)level.sum * (double)(change->time_us - level.time_us);
        level.time_us = change->time_us;
        level.sum += change->sum;
        if (change == &arrlast(changes) || change[1].time_us != change->time_us)
            arrput(levels, level);
    }
    return levels;
}

const struct bs_level *bs_find_level(const struct bs_level *levels, int64_t time_us) {
    const ptrdiff_t count = bs_find_partition(i, 0, arrlen(levels), levels[i].time_us <= time_us);
    return count ? &levels[count - 1] : nullptr;
}

int64_t bs_find_peak_level(const struct bs_level *levels, int64_t start_us, int64_t end_us) {
    const struct bs_level *first = bs_find_level(levels, start_us);
    int64_t peak = 0;
    for (const struct bs_level *level = first ? first : levels;
         level != bs_end(levels) && level->time_us < end_us; level++)
        peak = MAX(peak, level->sum);
    return peak;
}

static double integrate_until(const struct bs_level *levels, int64_t time_us) {
    const struct bs_level *level = bs_find_level(levels, time_us);
    return level ? level->integral + ((double)level->sum * (double)(time_us - level->time_us)) : 0;
}

double bs_compute_mean_level(const struct bs_level *levels, int64_t start_us, int64_t end_us) {
    return end_us > start_us
               ? (integrate_until(levels, end_us) - integrate_until(levels, start_us)) /
                     (double)(end_us - start_us)
               : 0;
}

int64_t bs_find_peak_sum(const struct bs_interval *intervals) {
    BS_AUTO_ARRAY struct bs_level *levels = bs_sum_intervals(intervals);
    return bs_find_peak_level(levels, INT64_MIN, INT64_MAX);
}
