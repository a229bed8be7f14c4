#include "analysis/diff/noise.h"

#include "util/array.h"

#include <math.h>

void bs_add_sample(struct bs_samples *samples, double value) {
    samples->count++;
    samples->sum += value;
    samples->squares += value * value;
}

double bs_compute_mean(struct bs_samples samples) {
    return samples.count ? samples.sum / samples.count : NAN;
}

static double compute_variance_of_mean(struct bs_samples samples) {
    const double deviations = samples.squares - (samples.sum * bs_compute_mean(samples));
    return fmax(deviations, 0) / (samples.count - 1) / samples.count;
}

// The probability that |T| is below `t`, by the finite series for whole degrees of freedom.
static double compute_t_probability(double t, int degrees) {
    const double angle = atan(t / sqrt(degrees));
    const double cosine = cos(angle);
    double term = degrees % 2 ? cosine : 1;
    double sum = degrees > 1 ? term : 0;
    for (int power = 2 + (degrees % 2); power < degrees - 1; power += 2) {
        term *= cosine * cosine * (power - 1) / power;
        sum += term;
    }
    return degrees % 2 ? M_2_PI * (angle + (sin(angle) * sum)) : sin(angle) * sum;
}

double bs_get_critical_t(double degrees_of_freedom, ptrdiff_t comparison_count) {
    enum { MAX_DEGREES = 200, BISECTION_COUNT = 40 };
    static struct {
        ptrdiff_t comparison_count;
        double t;
    } cache[MAX_DEGREES + 1];
    const int degrees = (int)fmin(fmax(degrees_of_freedom + 1e-9, 1), MAX_DEGREES);
    if (cache[degrees].comparison_count == comparison_count)
        return cache[degrees].t;
    const double probability =
        1 - ((100 - BS_CONFIDENCE_PERCENT) / 100.0 / (double)comparison_count);
    double low = 0;
    double high = M_PI_2;
    for (int i = 0; i < BISECTION_COUNT; i++)
        *(compute_t_probability(tan((low + high) / 2), degrees) < probability ? &low : &high) =
            (low + high) / 2;
    cache[degrees].comparison_count = comparison_count;
    return cache[degrees].t = tan(high);
}

double bs_compute_margin(struct bs_samples before, struct bs_samples after) {
    return after.margin > 0 ? after.margin : bs_compute_welch_margin(before, after, 1);
}

double bs_compute_welch_margin(struct bs_samples before, struct bs_samples after,
                               ptrdiff_t comparison_count) {
    if (before.count < 2 || after.count < 2)
        return NAN;
    const double first = compute_variance_of_mean(before);
    const double second = compute_variance_of_mean(after);
    const double both = first + second;
    if (both == 0)
        return 0;
    const double degrees =
        both * both /
        ((first * first / (before.count - 1)) + (second * second / (after.count - 1)));
    return bs_get_critical_t(degrees, comparison_count) * sqrt(both);
}

struct band {
    double single_share;     // of the smaller value, between single runs
    double single_minimum;   // in the measure's unit
    double repeated_minimum; // the same, where there is an interval
};

// On a shared machine, one whole build was seen to take from 13.6 to 19.0 s.
static const struct band bands[] = {
    [BS_COUNT] = {0.5, 5, 1},        [BS_BYTES] = {0.1, 0x1p22, 0x1p20},
    [BS_SECONDS] = {0.5, 0.1, 0.02}, [BS_MILLISECONDS] = {0.5, 100, 20},
    [BS_RATIO] = {0.5, 0.5, 0.1},    [BS_WORK] = {},
};

bool bs_is_measurable(struct bs_samples before, struct bs_samples after, enum bs_measure measure) {
    const double repeated_share = after.is_paired ? 0.01 : 0.02;
    const struct band *band = &bands[measure];
    const double difference = fabs(bs_compute_mean(after) - bs_compute_mean(before));
    const double smaller = fmin(bs_compute_mean(before), bs_compute_mean(after));
    const double margin = bs_compute_margin(before, after);
    if (isnan(margin))
        return difference > fmax(band->single_share * smaller, band->single_minimum);
    return difference > fmax(margin, fmax(repeated_share * smaller, band->repeated_minimum));
}

bool bs_part_is_measurable(struct bs_samples before, struct bs_samples after, double whole,
                           bool whole_moved) {
    const double difference = fabs(bs_compute_mean(after) - bs_compute_mean(before));
    if (!bs_is_measurable(before, after, BS_SECONDS))
        return false;
    // A unit that waits for a core charges the wait to whichever pass was running.
    return whole_moved || after.margin > 0 ||
           (difference > whole / 10 && !isnan(bs_compute_margin(before, after)));
}

bs_string_id bs_judge_time(struct bs_samples before, struct bs_samples after, bool is_measurable) {
    // A wider interval would call a regression that matters "unchanged".
    const double max_percent = 5;
    const double difference = bs_compute_mean(after) - bs_compute_mean(before);
    if (is_measurable)
        return bs_intern(difference > 0 ? "slower" : "faster");
    const double percent =
        100 * (fabs(difference) + bs_compute_margin(before, after)) / bs_compute_mean(before);
    return percent <= max_percent
               ? bs_format("unchanged within %.1f%%", fmax(ceil(percent * 10) / 10, 0.1))
               : bs_intern("inconclusive");
}

static int compare_ascending(const void *first, const void *second) {
    return bs_order(*(const double *)first, *(const double *)second);
}

double bs_compute_median(double *values) {
    const ptrdiff_t count = arrlen(values);
    bs_sort(values, compare_ascending);
    return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}
