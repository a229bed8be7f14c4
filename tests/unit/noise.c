// Intervals against published values of Student's t, and against chance.
#include "analysis/diff/margins.h"
#include "util/array.h"

#include "harness.h"

#include <stdlib.h>

#include <math.h>

// Alternates about `mean`, so that its variance is count / (count - 1).
static struct bs_samples get_noisy_value(double mean, int count) {
    struct bs_samples samples = {};
    for (int i = 0; i < count; i++)
        bs_add_sample(&samples, mean + (i % 2 ? 1 : -1));
    return samples;
}

static void test_margins_follow_students_t([[maybe_unused]] void **state) {
    static const struct {
        int count;
        double t; // at 99.5%, for 2 * (count - 1) degrees of freedom
    } cases[] = {{2, 9.925}, {4, 3.707}, {6, 3.169}, {16, 2.750}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const int count = cases[i].count;
        const double t = bs_compute_margin(get_noisy_value(10, count), get_noisy_value(20, count)) /
                         sqrt(2.0 / (count - 1));
        assert_true(fabs((t / cases[i].t) - 1) < 0.005);
    }
    assert_true(isnan(bs_compute_margin(get_noisy_value(10, 1), get_noisy_value(20, 4))));
}

// Ten intervals at 99% together are each at 99.9%.
static void test_ten_comparisons_widen_the_interval([[maybe_unused]] void **state) {
    assert_true(fabs(bs_get_critical_t(5, 10) - 6.869) < 0.002);
    assert_true(fabs(bs_get_critical_t(20, 10) - 3.850) < 0.002);
    assert_true(fabs(bs_get_critical_t(1, 1) - 63.657) < 0.002);
}

// Eight units that each take 3% longer, on a machine whose speed doubles between runs.
static void test_a_stall_is_removed_and_a_slowdown_stays([[maybe_unused]] void **state) {
    enum { RUN_COUNT = 3, UNIT_COUNT = 8 };
    unsigned short seed[3] = {1, 2, 3};
    struct bs_measurement_pair pair = {};
    for (int i = 0; i < RUN_COUNT * UNIT_COUNT; i++) {
        const double seconds = 1 + erand48(seed);
        arrput(pair.sides[0].values, seconds);
        arrput(pair.sides[1].values, seconds * (1.025 + (erand48(seed) / 100)));
    }
    pair.sides[0].values[4] += 2;
    pair.sides[1].values[11] += 3;
    bs_remove_stalls(&pair, RUN_COUNT);
    const double ratio = bs_get_side_samples(&pair.sides[1], RUN_COUNT).sum /
                         bs_get_side_samples(&pair.sides[0], RUN_COUNT).sum;
    assert_true(fabs(ratio - 1.03) < 0.002);
    arrfree(pair.sides[0].values);
    arrfree(pair.sides[1].values);
}

// In five runs a side, with 3% of noise.
static int count_changes_per_thousand(double ratio) {
    unsigned short seed[3] = {1, 2, 3};
    int changes = 0;
    for (int trial = 0; trial < 1000; trial++) {
        struct bs_samples sides[2] = {};
        for (int run = 0; run < 10; run++) {
            const double normal = sqrt(-2 * log(1 - erand48(seed))) * cos(2 * M_PI * erand48(seed));
            bs_add_sample(&sides[run % 2], (run % 2 ? ratio : 1) * (10 + (0.3 * normal)));
        }
        changes += bs_is_measurable(sides[0], sides[1], BS_SECONDS);
    }
    return changes;
}

static void test_chance_is_rarely_a_change_and_a_change_is_found([[maybe_unused]] void **state) {
    assert_true(count_changes_per_thousand(1) <= 15);
    assert_true(count_changes_per_thousand(1.15) >= 980);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_margins_follow_students_t),
        cmocka_unit_test(test_ten_comparisons_widen_the_interval),
        cmocka_unit_test(test_a_stall_is_removed_and_a_slowdown_stays),
        cmocka_unit_test(test_chance_is_rarely_a_change_and_a_change_is_found),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
