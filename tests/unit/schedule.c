// Sums of intervals against counting, and forecasts against the bounds of any greedy schedule.
#include "analysis/schedule/forecast.h"
#include "analysis/schedule/memory_fit.h"
#include "util/array.h"
#include "util/heap.h"

#include "harness.h"

#include <math.h>
#include <sys/param.h>

enum { ROUND_COUNT = 200 };

static void test_a_heap_gives_its_keys_in_order(void **) {
    for (int round = 0; round < ROUND_COUNT; round++) {
        BS_AUTO_ARRAY struct bs_heap_entry *heap = nullptr;
        int64_t value_sum = 0;
        for (int32_t i = draw_random(40); i >= 0; value_sum += i--)
            bs_push_heap(&heap, (struct bs_heap_entry){draw_random(20), i});
        for (double last_key = 0; arrlen(heap);) {
            const struct bs_heap_entry entry = bs_pop_heap(heap);
            assert_true(entry.key >= last_key);
            last_key = entry.key;
            value_sum -= entry.value;
        }
        assert_int_equal(value_sum, 0);
    }
}

static void test_levels_equal_the_sums_at_each_instant(void **) {
    enum { LENGTH = 50 };
    for (int round = 0; round < ROUND_COUNT; round++) {
        BS_AUTO_ARRAY struct bs_interval *intervals = nullptr;
        int64_t sums[2 * LENGTH] = {};
        for (int i = draw_random(12); i > 0; i--) {
            const int64_t start_us = draw_random(LENGTH);
            arrput(intervals, ((struct bs_interval){start_us, start_us + draw_random(LENGTH),
                                                    draw_random(9)}));
            for (int64_t time_us = start_us; time_us < arrlast(intervals).end_us; time_us++)
                sums[time_us] += arrlast(intervals).amount;
        }
        BS_AUTO_ARRAY struct bs_level *levels = bs_sum_intervals(intervals);
        const int64_t start_us = draw_random(LENGTH);
        const int64_t end_us = start_us + 1 + draw_random(LENGTH);
        int64_t peak = 0;
        int64_t total = 0;
        for (int64_t time_us = start_us; time_us < end_us; total += sums[time_us++])
            peak = MAX(peak, sums[time_us]);
        assert_int_equal(bs_find_peak_level(levels, start_us, end_us), peak);
        assert_int_equal(
            llround(bs_compute_mean_level(levels, start_us, end_us) * (double)(end_us - start_us)),
            total);
    }
}

// One tool that ran its commands one after another.
static struct bs_report create_random_build(int64_t *total_us) {
    struct bs_report report = bs_create_report();
    arrput(report.steps, ((struct bs_step){.kind = BS_STEP_BUILD_TOOL, .parent = {-1}}));
    const int32_t count = 1 + draw_random(30);
    for (int32_t i = 1; i <= count; i++) {
        const int64_t wall_us = 1 + draw_random(1000);
        arrput(report.steps, ((struct bs_step){.start_us = *total_us,
                                               .wall_us = wall_us,
                                               .cpu_us = wall_us,
                                               .peak_rss_bytes = 1 + draw_random(100)}));
        *total_us += wall_us;
        for (int32_t earlier = 1; earlier < i; earlier++)
            if (!draw_random(8))
                arrput(report.dependencies,
                       ((struct bs_dependency){bs_intern("file"), {earlier}, {i}}));
    }
    report.steps->wall_us = *total_us;
    return report;
}

// Graham's bounds: no schedule beats the longest chain or an even share, and no greedy one takes
// more than their sum.
static void test_forecasts_lie_within_grahams_bounds_and_the_memory_that_fits(void **) {
    for (int round = 0; round < ROUND_COUNT; round++) {
        int64_t total_us = 0;
        struct bs_report report = create_random_build(&total_us);
        struct bs_scope scope = bs_create_scope(&report, nullptr);
        struct bs_build_model model = bs_create_build_model(&scope);
        const double path_us = (double)bs_get_critical_path_us(bs_get_step_graph(&scope));
        const int64_t job_limit = 1 + draw_random(6);
        const double share_us = (double)total_us / (double)job_limit;
        const struct bs_forecast forecast =
            bs_forecast_build(&model, &(struct bs_scenario){job_limit, BS_UNLIMITED});
        assert_true(forecast.wall_us >= fmax(path_us, share_us) - 0.01);
        assert_true(forecast.wall_us <=
                    share_us + (path_us * (1 - (1 / (double)job_limit))) + 0.01);
        assert_true(bs_find_max_job_count(&scope, forecast.peak_memory_bytes - 1) < job_limit);
        assert_int_equal(
            llround(bs_forecast_build(&model, &(struct bs_scenario){BS_UNLIMITED, BS_UNLIMITED})
                        .wall_us),
            llround(path_us));
        assert_int_equal(
            llround(bs_forecast_build(&model, &(struct bs_scenario){job_limit, 1}).wall_us),
            total_us);
        bs_free_build_model(&model);
        bs_free_scope(&scope);
        bs_free_report(&report);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_heap_gives_its_keys_in_order),
        cmocka_unit_test(test_levels_equal_the_sums_at_each_instant),
        cmocka_unit_test(test_forecasts_lie_within_grahams_bounds_and_the_memory_that_fits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
