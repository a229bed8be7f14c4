// Properties of merging, redaction and metrics, over random reports.
#include "export/metrics/metrics.h"
#include "model/column_table.h"
#include "model/merge.h"
#include "model/redact.h"
#include "random_report.h"

#include <string.h>

static struct bs_report merge_copies(struct bs_report first, struct bs_report second) {
    struct bs_report *parts = nullptr;
    arrput(parts, first);
    arrput(parts, second);
    return bs_merge_reports(parts, nullptr);
}

static void test_merging_ignores_order_grouping_and_repeats(void **) {
    for (uint64_t a = 1, b = 1001, c = 2001; a <= SEED_COUNT; a++, b++, c++) {
        assert_same_report(
            merge_copies(merge_copies(create_random_report(a), create_random_report(b)),
                         create_random_report(c)),
            merge_copies(create_random_report(c),
                         merge_copies(create_random_report(b), create_random_report(a))));
        assert_same_report(
            merge_copies(create_random_report(a), create_random_report(b)),
            merge_copies(merge_copies(create_random_report(a), create_random_report(b)),
                         create_random_report(a)));
    }
}

static double get_value(const struct bs_metric *metrics, const char *name) {
    return bs_find_metric(metrics, bs_intern(name))->value;
}

static void test_stages_and_families_have_one_sum(void **) {
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        struct bs_report report =
            merge_copies(create_random_report(seed), create_random_report(seed + SEED_COUNT));
        double expected = 0;
        bs_each (unit, report.units) {
            unit->is_reused = false;
            unit->process.cpu_us = unit->process.wall_us;
            bs_each_row (pass, unit->passes)
                expected += (double)pass->us / 1e6;
        }
        struct bs_scope scope = bs_create_scope(&report, nullptr);
        const struct bs_metric *metrics = bs_compute_metrics(&scope);
        double stages = 0;
        double families = 0;
        bs_each (metric, metrics) {
            stages += bs_starts_with(metric->name, "time.stage.") ? metric->value : 0;
            families += bs_starts_with(metric->name, "time.family.") ? metric->value : 0;
        }
        if (get_value(metrics, "coverage.units") > 0) {
            assert_float_equal(expected * 1e6, stages * 1e6, 0.01);
            assert_float_equal(expected * 1e6, families * 1e6, 0.01);
        }
        bs_free_scope(&scope);
        bs_free_report(&report);
    }
}

static bool is_sensitive_string(const struct bs_field *field) {
    return bs_field_is_string_id(field) && field->privacy != BS_PUBLIC;
}

static void store_secret(const struct bs_field *field, void *owner, void *) {
    *(bs_string_id *)bs_field_get_address(field, owner) = bs_format("secret%d", draw_random(100));
}

// Only a pass's span has a public name in a sensitive field.
static void test_redaction_leaves_no_sensitive_string(void **) {
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        struct bs_report report = create_random_report(seed);
        bs_visit_fields(&bs_report_descriptor, &report,
                        &(struct bs_visitor){is_sensitive_string, store_secret});
        bs_each (unit, report.units) {
            struct bs_unit_rows rows = {.spans = bs_take_rows(&unit->spans.columns)};
            bs_each (span, rows.spans)
                span->kind = span->kind == BS_SPAN_PASS ? BS_SPAN_TEMPLATE : span->kind;
            bs_move_rows_to_unit(&rows, unit);
        }
        bs_redact_report(&report);
        char *text = get_text(report);
        assert_null(strstr(text, "secret"));
        free(text);
    }
}

static void test_each_metric_has_a_definition_of_its_own(void **) {
    struct bs_report report = bs_create_report();
    struct bs_scope scope = bs_create_scope(&report, nullptr);
    bs_each (metric, bs_compute_metrics(&scope)) {
        assert_ptr_equal(metric, bs_find_metric(bs_compute_metrics(&scope), metric->name));
        assert_int_not_equal('*', *bs_get_metric_definition(metric->name)->pattern);
        assert_int_equal(bs_ends_with(metric->name, "_secs"),
                         bs_get_metric_measure(metric->name) == BS_SECONDS);
    }
    assert_int_equal(BS_MILLISECONDS, bs_get_metric_measure("(typeflow)_time"));
    assert_true(bs_metric_is_noisy("(typeflow)_memory"));
    assert_false(bs_metric_is_noisy("total_array_store_after_high_tier"));
    bs_free_scope(&scope);
    bs_free_report(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_merging_ignores_order_grouping_and_repeats),
        cmocka_unit_test(test_stages_and_families_have_one_sum),
        cmocka_unit_test(test_redaction_leaves_no_sensitive_string),
        cmocka_unit_test(test_each_metric_has_a_definition_of_its_own),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
