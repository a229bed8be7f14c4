// Column tables, and the pool that they refer to.
#include "model/column_table.h"

#include "random_report.h"
#include "util/string_pool.h"

static void test_compressed_tables_have_the_same_rows(void **) {
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        struct bs_report compressed = create_random_report(seed);
        bs_each (unit, compressed.units)
            bs_compress_tables(&bs_unit_descriptor, unit);
        assert_same_report(create_random_report(seed), compressed);
    }
}

static struct bs_unit create_unit(const char *pass_name, int32_t pass_count) {
    struct bs_unit unit = bs_create_unit();
    struct bs_unit_rows rows = {};
    for (int32_t i = 0; i < pass_count; i++)
        arrput(rows.passes, ((struct bs_pass){.name = bs_intern(pass_name), .runs = i}));
    bs_move_rows_to_unit(&rows, &unit);
    bs_compress_tables(&bs_unit_descriptor, &unit);
    return unit;
}

static void test_loops_over_two_units_nest(void **) {
    struct bs_unit first = create_unit("first", 3);
    struct bs_unit second = create_unit("second", 500);
    int visit_count = 0;
    bs_each_row (outer, first.passes) {
        bs_each_row (inner, second.passes) {
            assert_string_equal("first", outer->name);
            assert_string_equal("second", inner->name);
            assert_int_equal(visit_count++, (outer->runs * 500) + inner->runs);
        }
    }
    assert_int_equal(1500, visit_count);
    bs_free_unit(&first);
    bs_free_unit(&second);
}

static void test_appending_to_a_compressed_table_keeps_its_rows(void **) {
    struct bs_unit unit = create_unit("old", 2);
    assert_true(bs_is_table_compressed(unit.passes.columns));
    const struct bs_pass pass = {.name = bs_intern("new")};
    bs_append_row(unit.passes, &bs_pass_descriptor, pass);
    BS_DECODED_ROWS(passes, unit.passes);
    assert_int_equal(3, bs_count_rows(unit.passes.columns));
    assert_string_equal("old", passes[1].name);
    assert_string_equal("new", passes[2].name);
    bs_free_unit(&unit);
}

static void test_replacing_a_packed_column_keeps_the_others(void **) {
    struct bs_unit unit = create_unit("pass", 100);
    const struct bs_field *us = bs_find_field(&bs_pass_descriptor, "us", 2);
    const struct bs_field *runs = bs_find_field(&bs_pass_descriptor, "runs", 4);
    BS_AUTO_ARRAY int64_t *cells = nullptr;
    bs_read_table_column(unit.passes.columns, runs, &cells);
    bs_write_table_column(&unit.passes.columns, us, cells);
    bs_each (cell, cells)
        *cell *= 1000;
    bs_write_table_column(&unit.passes.columns, runs, cells);
    BS_DECODED_ROWS(passes, unit.passes);
    for (int row = 0; row < 100; row++) {
        assert_string_equal("pass", passes[row].name);
        assert_int_equal(row, passes[row].us);
        assert_int_equal(row * 1000, passes[row].runs);
    }
    bs_free_unit(&unit);
}

static void test_empty_table_empties_a_reused_buffer(void **) {
    struct bs_unit unit = create_unit("pass", 4);
    BS_DECODED_ROWS(passes, unit.passes);
    assert_int_equal(4, arrlen(passes));
    bs_free_unit(&unit);
    passes = bs_decode_rows(unit.passes.columns, passes);
    assert_int_equal(0, arrlen(passes));
}

// The sanitizers check that the pool is freed, and not too early.
static void test_report_keeps_its_pool_alive(void **) {
    struct bs_string_pool *pool = bs_create_pool();
    struct bs_string_pool *previous = bs_activate_pool(pool);
    struct bs_report report = bs_create_report();
    arrput(report.units, create_unit("in another pool", 2));
    bs_activate_pool(previous);
    bs_release_pool(pool);
    BS_DECODED_ROWS(passes, report.units->passes);
    assert_string_equal("in another pool", passes->name);
    assert_ptr_not_equal(passes->name, bs_copy_to_pool(previous, "in another pool"));
    bs_free_report(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_compressed_tables_have_the_same_rows),
        cmocka_unit_test(test_loops_over_two_units_nest),
        cmocka_unit_test(test_appending_to_a_compressed_table_keeps_its_rows),
        cmocka_unit_test(test_replacing_a_packed_column_keeps_the_others),
        cmocka_unit_test(test_empty_table_empties_a_reused_buffer),
        cmocka_unit_test(test_report_keeps_its_pool_alive),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
