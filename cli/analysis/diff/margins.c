#include "analysis/diff/margins.h"

#include "util/array.h"

#include <float.h>
#include <math.h>
#include <sys/param.h>

static double get_value(const struct bs_measurement_side *side, ptrdiff_t index) {
    return index < arrlen(side->values) ? side->values[index] : 0;
}

struct bs_samples bs_get_side_samples(const struct bs_measurement_side *side, ptrdiff_t run_count) {
    struct bs_samples samples = {};
    for (ptrdiff_t run = 0; run < run_count; run++) {
        double sum = 0;
        for (ptrdiff_t index = run; index < arrlen(side->values); index += run_count)
            sum += side->values[index];
        bs_add_sample(&samples, sum);
    }
    return samples;
}

// For each run, the new side's time at its stratum's median ratio, less the old side's. An array.
static double *list_excesses(const struct bs_measurement_pair *pair, ptrdiff_t value_count,
                             ptrdiff_t run_count) {
    double *excesses = nullptr;
    for (ptrdiff_t first = 0; first < value_count; first += run_count) {
        BS_AUTO_ARRAY double *ratios = nullptr;
        for (ptrdiff_t index = first; index < first + run_count; index++)
            arrput(ratios, get_value(&pair->sides[1], index) /
                               fmax(get_value(&pair->sides[0], index), DBL_EPSILON));
        const double ratio = bs_compute_median(ratios);
        for (ptrdiff_t index = first; index < first + run_count; index++)
            arrput(excesses, (get_value(&pair->sides[1], index) / fmax(ratio, DBL_EPSILON)) -
                                 get_value(&pair->sides[0], index));
    }
    return excesses;
}

void bs_remove_stalls(struct bs_measurement_pair *pair, ptrdiff_t run_count) {
    enum { MIN_RUN_COUNT = 3, MIN_SAMPLE_COUNT = 6, MAX_DEVIATIONS = 8 };
    const ptrdiff_t value_count = arrlen(pair->sides[0].values);
    if (run_count < MIN_RUN_COUNT || value_count != arrlen(pair->sides[1].values))
        return;
    BS_AUTO_ARRAY double *excesses = list_excesses(pair, value_count, run_count);
    double *before = pair->sides[0].values;
    // Noise grows with the square root of a time. The run that is the median has no deviation.
    BS_AUTO_ARRAY double *deviations = nullptr;
    for (ptrdiff_t index = 0; index < value_count; index++)
        if (fabs(excesses[index]) > FLT_EPSILON * before[index] && before[index] > 0)
            arrput(deviations, fabs(excesses[index]) / sqrt(before[index]));
    const double limit = MAX_DEVIATIONS * bs_compute_median(deviations);
    for (ptrdiff_t index = 0; index < value_count && arrlen(deviations) >= MIN_SAMPLE_COUNT;
         index++) {
        if (fabs(excesses[index]) <= limit * sqrt(before[index]))
            continue;
        if (excesses[index] < 0)
            before[index] += excesses[index];
        else
            pair->sides[1].values[index] *= before[index] / (before[index] + excesses[index]);
    }
}

// Of the mean change of a pair, with the sum of the squares of its strata's variances.
struct variance {
    double sum;
    double squares;
};

// A slow moment slows both sides of a run by one factor, which also scales a true difference. So
// the residuals are those of the ratio estimator.
static struct variance estimate_variance(const struct bs_measurement_pair *pair,
                                         ptrdiff_t run_count) {
    struct variance variance = {};
    for (ptrdiff_t first = 0;
         first < MAX(arrlen(pair->sides[0].values), arrlen(pair->sides[1].values));
         first += run_count) {
        double sums[2] = {};
        for (ptrdiff_t i = 0; i < 2 * run_count; i++)
            sums[i % 2] += get_value(&pair->sides[i % 2], first + (i / 2));
        double squares = 0;
        for (ptrdiff_t index = first; index < first + run_count; index++) {
            const double before = get_value(&pair->sides[0], index);
            const double after = get_value(&pair->sides[1], index);
            const double residual =
                sums[0] > 0 && sums[1] > 0
                    ? after - (before * sums[1] / sums[0])
                    : after - before - ((sums[1] - sums[0]) / (double)run_count);
            squares += residual * residual;
        }
        const double of_mean = squares / (double)(run_count - 1) / (double)run_count;
        variance.sum += of_mean;
        variance.squares += of_mean * of_mean;
    }
    return variance;
}

static double get_mean_time(const struct bs_measurement_pair *pair, ptrdiff_t run_count) {
    return bs_compute_mean(bs_get_side_samples(&pair->sides[0], run_count)) +
           bs_compute_mean(bs_get_side_samples(&pair->sides[1], run_count));
}

// A unit or a function has only a few runs of its own, so the rows share an estimate of the
// variance for each second. A row whose own is larger keeps that.
static double *compute_pooled_margins(const struct bs_measurement_pair *pairs,
                                      ptrdiff_t run_count) {
    struct variance pooled = {};
    double total_time = 0;
    bs_each (pair, pairs) {
        const struct variance own = estimate_variance(pair, run_count);
        pooled = (struct variance){pooled.sum + own.sum, pooled.squares + own.squares};
        total_time += get_mean_time(pair, run_count);
    }
    const double t = bs_get_critical_t(
        (double)(run_count - 1) * pooled.sum * pooled.sum / pooled.squares, arrlen(pairs));
    double *margins = nullptr;
    bs_each (pair, pairs)
        arrput(margins, t * sqrt(fmax(estimate_variance(pair, run_count).sum,
                                      pooled.sum * get_mean_time(pair, run_count) / total_time)));
    return margins;
}

double *bs_compute_part_margins(const struct bs_subject *subject,
                                const struct bs_measurement_pair *pairs,
                                enum bs_breakdown breakdown) {
    const ptrdiff_t run_count = arrlen(subject->after);
    if (run_count < 2 || arrlen(subject->before) < 2 || !arrlen(pairs))
        return nullptr;
    const bool is_paired = bs_has_paired_runs(subject);
    if (is_paired && !bs_is_stratified(subject, breakdown))
        return compute_pooled_margins(pairs, run_count);
    double *margins = nullptr;
    bs_each (pair, pairs) {
        const struct variance variance =
            is_paired ? estimate_variance(pair, run_count) : (struct variance){};
        // The degrees of freedom are Satterthwaite's.
        arrput(margins,
               is_paired
                   ? sqrt(variance.sum) * bs_get_critical_t((double)(run_count - 1) * variance.sum *
                                                                variance.sum / variance.squares,
                                                            arrlen(pairs))
                   : bs_compute_welch_margin(
                         bs_get_side_samples(&pair->sides[0], arrlen(subject->before)),
                         bs_get_side_samples(&pair->sides[1], run_count), arrlen(pairs)));
    }
    return margins;
}
