// How the remarks of two builds pair, and how their differences are described.
#include "analysis/diff/remark_changes.h"

#include "harness.h"

#include "model/column_table.h"

#include <stdlib.h>

static struct bs_remark make_loop(const char *function, int32_t line, enum bs_remark_kind kind,
                                  const char *failure) {
    return (struct bs_remark){.file = bs_intern("a.c"),
                              .function = bs_intern(function),
                              .reason = bs_intern(failure),
                              .line = line,
                              .column = 5,
                              .kind = kind,
                              .outcome = failure ? BS_MISSED : BS_APPLIED};
}

static struct bs_remark make_call(const char *function, const char *callee,
                                  enum bs_remark_outcome outcome) {
    return (struct bs_remark){.file = bs_intern("a.c"),
                              .function = bs_intern(function),
                              .callee = bs_intern(callee),
                              .line = 1,
                              .kind = BS_INLINING,
                              .outcome = outcome};
}

// `remarks` ends with one that has no function. Null gives a unit that was recorded without them.
static struct bs_report make_report(const struct bs_remark *remarks, int64_t source_digest) {
    struct bs_unit unit = bs_create_unit();
    unit.source = bs_intern("a.c");
    unit.object.path = bs_intern("a.o");
    unit.source_digest = source_digest;
    unit.has_remarks = remarks != nullptr;
    struct bs_unit_rows rows = {};
    for (; remarks && remarks->function; remarks++)
        arrput(rows.remarks, *remarks);
    bs_move_rows_to_unit(&rows, &unit);
    struct bs_report report = bs_create_report();
    arrput(report.units, unit);
    return report;
}

struct descriptions {
    bool is_comparable;
    bs_string_id function; // of "kernel"
    bs_string_id build;
    int32_t line;
};

static struct descriptions describe_changes(const struct bs_remark *before,
                                            const struct bs_remark *after, bool is_edited) {
    struct bs_report reports[] = {make_report(before, 1), make_report(after, 1 + is_edited)};
    struct bs_subject subject = {};
    arrput(subject.before, bs_create_scope(&reports[0], nullptr));
    arrput(subject.after, bs_create_scope(&reports[1], nullptr));
    struct bs_remark_changes *changes = bs_compare_remarks(&subject);
    struct descriptions result = {.is_comparable = changes != nullptr};
    result.function = bs_describe_function_decisions(changes, bs_intern("kernel"));
    result.build = bs_describe_vectorization_changes(changes, nullptr, &result.line);
    bs_free_remark_changes(changes);
    bs_free_scope(subject.before);
    bs_free_scope(subject.after);
    arrfree(subject.before);
    arrfree(subject.after);
    bs_each_fixed (report, reports)
        bs_free_report(report);
    return result;
}

static void test_missing_remarks([[maybe_unused]] void **state) {
    const struct bs_remark remarks[] = {make_loop("kernel", 10, BS_VECTORIZATION, nullptr), {}};
    assert_false(describe_changes(remarks, nullptr, false).is_comparable);
    assert_false(describe_changes(nullptr, remarks, false).is_comparable);
    assert_true(describe_changes(remarks, remarks, false).is_comparable);
}

// After the edit, the first loop is on the line that the second had.
static void test_moved_lines([[maybe_unused]] void **state) {
    const struct bs_remark before[] = {make_loop("kernel", 10, BS_VECTORIZATION, "aliasing"),
                                       make_loop("kernel", 20, BS_VECTORIZATION, nullptr),
                                       {}};
    struct bs_remark after[] = {make_loop("kernel", 20, BS_VECTORIZATION, "aliasing"),
                                make_loop("kernel", 30, BS_VECTORIZATION, nullptr),
                                {}};
    struct descriptions result = describe_changes(before, after, true);
    assert_null(result.function);
    assert_null(result.build);
    after[1] = make_loop("kernel", 30, BS_VECTORIZATION, "a call");
    result = describe_changes(before, after, true);
    assert_string_equal(result.function, "1 loop no longer vectorized (a.c:30)");
    assert_string_equal(result.build, "1 loop is no longer vectorized: a.c:30 in kernel (a call)");
    assert_int_equal(result.line, 30);
}

static void test_inserted_loop([[maybe_unused]] void **state) {
    const struct bs_remark before[] = {make_loop("kernel", 10, BS_VECTORIZATION, nullptr), {}};
    const struct bs_remark after[] = {make_loop("kernel", 10, BS_VECTORIZATION, "a call"),
                                      make_loop("kernel", 13, BS_VECTORIZATION, nullptr),
                                      {}};
    assert_null(describe_changes(before, after, true).build);
    // In an unchanged file, a line identifies its loop.
    assert_int_equal(describe_changes(before, after, false).line, 10);
}

static void test_loop_moved_by_inlining([[maybe_unused]] void **state) {
    const struct bs_remark before[] = {make_loop("helper", 10, BS_VECTORIZATION, nullptr),
                                       make_call("kernel", "helper", BS_MISSED),
                                       {}};
    const struct bs_remark after[] = {make_loop("kernel", 10, BS_VECTORIZATION, nullptr),
                                      make_call("kernel", "helper", BS_APPLIED),
                                      {}};
    const struct descriptions result = describe_changes(before, after, false);
    assert_null(result.build);
    assert_string_equal(result.function, "1 loop newly vectorized (a.c:10); now inlines helper");
}

static void test_all_kinds_of_decision([[maybe_unused]] void **state) {
    const struct bs_remark before[] = {make_loop("kernel", 12, BS_VECTORIZATION, "too costly"),
                                       make_call("kernel", "first", BS_MISSED),
                                       make_call("kernel", "second", BS_MISSED),
                                       make_call("kernel", "_ZN5shape4areaEv", BS_APPLIED),
                                       make_call("kernel", "old_helper", BS_APPLIED),
                                       {}};
    const struct bs_remark after[] = {make_loop("kernel", 12, BS_VECTORIZATION, nullptr),
                                      make_loop("kernel", 12, BS_UNROLLING, nullptr),
                                      make_loop("kernel", 40, BS_UNROLLING, nullptr),
                                      make_call("kernel", "first", BS_APPLIED),
                                      make_call("kernel", "second", BS_APPLIED),
                                      make_call("kernel", "_ZN5shape4areaEv", BS_MISSED),
                                      make_call("kernel", "new_helper", BS_APPLIED),
                                      {}};
    const struct descriptions result = describe_changes(before, after, false);
    assert_string_equal(result.function,
                        "1 loop newly vectorized (a.c:12); now inlines first and 1 more; "
                        "no longer inlines shape::area; 1 loop newly unrolled");
    assert_string_equal(result.build,
                        "1 loop is newly vectorized: a.c:12 in kernel (was: too costly)");
    assert_int_equal(result.line, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_missing_remarks),       cmocka_unit_test(test_moved_lines),
        cmocka_unit_test(test_inserted_loop),         cmocka_unit_test(test_loop_moved_by_inlining),
        cmocka_unit_test(test_all_kinds_of_decision),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
