// The recorder, driven as an adapter would, on a clock that only the test advances.
#include "recorder/recorder.h"

#include "harness.h"
#include "model/column_table.h"

static int64_t now_ns;
static bs_frontend_counters counters;

static int64_t read_fake_clock(clockid_t clock) {
    return clock == CLOCK_MONOTONIC ? now_ns : 0;
}

static void advance_us(int64_t us) {
    now_ns += us * 1000;
}

static struct bs_recorder *create_recorder(int64_t threshold_us) {
    struct bs_recorder *recorder = bs_create_recorder(threshold_us, false, read_fake_clock);
    // The counters wrap around during a test.
    counters[BS_FRONTEND_MEMORY] = UINT32_MAX - 1000;
    bs_start_counting(recorder, counters);
    return recorder;
}

// An entity is its own name.
static struct bs_source_line locate_nothing(uint64_t) {
    return (struct bs_source_line){};
}

static bs_string_id name_entity(const void *entity, bool) {
    return bs_intern(entity);
}

static struct bs_unit finish_unit(struct bs_recorder *recorder) {
    bs_frontend_end(recorder, name_entity, locate_nothing);
    return bs_recorder_finish(recorder);
}

static bs_slot add_function(struct bs_recorder *recorder, const char *name) {
    const bs_slot slot =
        bs_get_function_slot(recorder, (uint64_t)bs_get_string_digest(bs_intern(name)));
    *bs_get_function_at(recorder, slot) =
        (struct bs_function){.name = bs_intern(name), .reachable = true, .emitted = true};
    return slot;
}

static void test_rounded_pass_times_sum_to_the_elapsed_time(void **) {
    seed_random(1);
    for (int round = 0; round < 100; round++) {
        struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
        const int64_t start_ns = now_ns;
        for (int event = 0; event < 200; event++) {
            const bs_slot pass =
                bs_get_pass_slot(recorder, bs_format("pass%d", draw_random(30)), BS_STAGE_OPTIMIZE);
            now_ns += draw_random(3000);
            bs_record_pass_run(recorder, pass, BS_NO_SLOT, BS_UNAVAILABLE);
        }
        struct bs_unit unit = finish_unit(recorder);
        int64_t total_us = 0;
        int64_t run_count = 0;
        bs_each_row (pass, unit.passes) {
            total_us += pass->us;
            run_count += pass->runs;
        }
        assert_int_equal((now_ns - start_ns + 500) / 1000, unit.process.wall_us);
        assert_int_equal(unit.process.wall_us, total_us);
        assert_int_equal(200, run_count);
        bs_free_unit(&unit);
    }
}

static void test_function_has_its_time_and_its_slowest_pass(void **) {
    struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
    const bs_slot fast_pass = bs_get_pass_slot(recorder, bs_intern("dce"), BS_STAGE_OPTIMIZE);
    const bs_slot slow_pass = bs_get_pass_slot(recorder, bs_intern("ira"), BS_STAGE_CODEGEN);
    const bs_slot slow_function = add_function(recorder, "parse");
    const bs_slot fast_function = add_function(recorder, "peek");
    for (int run = 0; run < 3; run++) {
        advance_us(1000);
        bs_record_pass_run(recorder, fast_pass, slow_function, run == 0);
    }
    advance_us(1500);
    bs_record_pass_run(recorder, slow_pass, slow_function, BS_UNAVAILABLE);
    bs_add_backend_counters(
        recorder, slow_function,
        &(struct bs_backend_counters){{[BS_PASS_RUNS] = 100000, [BS_CODEGEN_SIZE] = 640000}});
    advance_us(7);
    bs_record_pass_run(recorder, slow_pass, fast_function, BS_UNAVAILABLE);
    struct bs_unit unit = finish_unit(recorder);

    BS_DECODED_ROWS(functions, unit.functions);
    assert_int_equal(4500, functions[0].us);
    assert_int_equal(10000, functions[0].counters[BS_CODEGEN_SIZE]);
    assert_int_equal(100000, unit.counters.backend[BS_PASS_RUNS]);
    assert_string_equal("parse", functions[0].name);
    assert_string_equal("ira", functions[0].pass);
    assert_int_equal(7, functions[1].us);
    assert_null(functions[1].name);
    assert_int_equal(bs_get_string_digest(bs_intern("peek")), functions[1].id);
    BS_DECODED_ROWS(passes, unit.passes);
    assert_int_equal(1, passes[0].changed);
    assert_int_equal(BS_UNAVAILABLE, passes[1].changed);
    bs_free_unit(&unit);
}

static void parse_for_us(struct bs_recorder *recorder, int64_t us) {
    advance_us(us);
    counters[BS_FRONTEND_MEMORY] += (uint32_t)us * 16;
    bs_frontend_sample(recorder, false, counters);
}

static void test_header_that_includes_itself_counts_its_time_once(void **) {
    struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
    static const char *const paths[] = {"/absent/outer.h", "/absent/inner.h", "/absent/outer.h",
                                        "/absent/tiny.h"};
    static const int64_t times_us[] = {1000, 2000, 4000, 30};
    for (size_t i = 0; i < bs_count(paths); i++) {
        bs_header_enter(recorder, paths[i], true);
        parse_for_us(recorder, times_us[i]);
    }
    for (size_t i = 0; i < bs_count(paths); i++)
        bs_header_leave(recorder);
    struct bs_unit unit = finish_unit(recorder);

    BS_DECODED_ROWS(headers, unit.headers);
    assert_int_equal(3, arrlen(headers));
    assert_string_equal("/absent/outer.h", headers[0].name);
    assert_null(headers[0].parent);
    assert_int_equal(2, headers[0].count);
    assert_int_equal(5000, headers[0].self_us);
    assert_int_equal(7030, headers[0].total_us);
    assert_int_equal(5000 / 4, headers[0].self_counters[BS_FRONTEND_MEMORY]);
    assert_int_equal((7030 + 2) / 4, headers[0].total_counters[BS_FRONTEND_MEMORY]);
    assert_string_equal("/absent/outer.h", headers[1].parent);
    assert_int_equal(6030, headers[1].total_us);
    assert_null(headers[2].name);
    assert_int_equal(30, headers[2].self_us);
    bs_free_unit(&unit);
}

static void test_recursive_template_counts_its_time_once(void **) {
    struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
    bs_template_enter(recorder, 1, 100, "list<2>", 0);
    parse_for_us(recorder, 600);
    bs_template_enter(recorder, 2, 100, "list<1>", 0);
    parse_for_us(recorder, 900);
    struct bs_unit unit = finish_unit(recorder);

    BS_DECODED_ROWS(instances, unit.templates);
    assert_string_equal("list<2>", instances[0].name);
    assert_int_equal(600, instances[0].self_us);
    assert_int_equal(1500, instances[0].total_us);
    assert_int_equal(900, instances[1].total_us);
    BS_DECODED_ROWS(sets, unit.template_sets);
    assert_int_equal(1, arrlen(sets));
    assert_string_equal("list<$>", sets->name);
    assert_int_equal(2, sets->count);
    assert_int_equal(1500, sets->total_us);
    bs_free_unit(&unit);
}

static void test_work_and_not_time_decides_which_headers_are_kept(void **) {
    struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
    bs_header_enter(recorder, "/absent/preempted.h", true);
    advance_us(50000);
    parse_for_us(recorder, 1);
    bs_header_leave(recorder);
    bs_header_enter(recorder, "/absent/large.h", true);
    counters[BS_FRONTEND_MEMORY] += 100000;
    parse_for_us(recorder, 1);
    struct bs_unit unit = finish_unit(recorder);

    BS_DECODED_ROWS(headers, unit.headers);
    assert_int_equal(2, arrlen(headers));
    assert_string_equal("/absent/large.h", headers[0].name);
    assert_null(headers[1].name);
    bs_free_unit(&unit);
}

static void test_timeline_keeps_the_spans_that_reach_the_threshold(void **) {
    struct bs_recorder *recorder = create_recorder(100);
    const bs_slot pass = bs_get_pass_slot(recorder, bs_intern("gvn"), BS_STAGE_OPTIMIZE);
    const bs_slot function = add_function(recorder, "parse");
    for (int us = 99; us <= 100; us++) {
        advance_us(us);
        bs_record_pass_run(recorder, pass, function, true);
    }
    struct bs_unit unit = finish_unit(recorder);

    BS_DECODED_ROWS(spans, unit.spans);
    assert_int_equal(2, arrlen(spans));
    assert_string_equal("parse", spans[0].function);
    assert_int_equal(99, spans[0].start_us);
    assert_int_equal(100, spans[0].us);
    assert_int_equal(BS_SPAN_STAGE, spans[1].kind);
    assert_int_equal(199, spans[1].us);
    bs_free_unit(&unit);
}

static void test_evidence_decides_the_outcome_of_a_site(void **) {
    static const struct {
        enum bs_role role;
        enum bs_kind kind;
        unsigned evidence;
        enum bs_outcome expected;
    } cases[] = {
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, 0, BS_VANISHED},
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, BS_SEEN_BOUND, BS_BOUND},
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, BS_SEEN_ALIVE, BS_VIRTUAL},
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, BS_SEEN_GUARDED, BS_DIRECT},
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, BS_SEEN_DIRECT | BS_SEEN_ALIVE, BS_PARTIAL},
        {BS_ROLE_OBJECT, BS_VIRTUAL_CALL, BS_SEEN_GUARDED | BS_SEEN_ALIVE, BS_GUARDED},
        {BS_ROLE_OBJECT, BS_ASSERTION, 0, BS_REMOVED},
        {BS_ROLE_OBJECT, BS_ASSERTION, BS_SEEN_ALIVE, BS_SURVIVED},
        {BS_ROLE_LTO_OBJECT, BS_ASSERTION, 0, BS_OUTCOME_UNKNOWN},
    };
    bs_each_fixed (each, cases) {
        struct bs_recorder *recorder = create_recorder(BS_UNAVAILABLE);
        bs_recorder_get_unit(recorder)->role = each->role;
        const struct bs_site site = {
            .function = {add_function(recorder, "parse")}, .line = 3, .kind = each->kind};
        const bs_slot slot = bs_get_site_slot(recorder, 1, &site);
        assert_int_equal(slot, bs_site_find(recorder, 1, each->kind, 3, 0));
        assert_int_equal(BS_NO_SLOT, bs_site_find(recorder, 2, each->kind, 3, 0));
        for (unsigned bit = BS_SEEN_BOUND; bit <= BS_SEEN_ALIVE; bit <<= 1U)
            if (each->evidence & bit)
                bs_mark_site_seen(recorder, slot, bit);
        struct bs_unit unit = finish_unit(recorder);
        BS_DECODED_ROWS(sites, unit.sites);
        assert_int_equal(each->expected, sites->outcome);
        bs_free_unit(&unit);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_rounded_pass_times_sum_to_the_elapsed_time),
        cmocka_unit_test(test_function_has_its_time_and_its_slowest_pass),
        cmocka_unit_test(test_header_that_includes_itself_counts_its_time_once),
        cmocka_unit_test(test_recursive_template_counts_its_time_once),
        cmocka_unit_test(test_work_and_not_time_decides_which_headers_are_kept),
        cmocka_unit_test(test_timeline_keeps_the_spans_that_reach_the_threshold),
        cmocka_unit_test(test_evidence_decides_the_outcome_of_a_site),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
