// A finished draft reads as the report that is written at once.
#include "storage/report_draft.h"
#include "model/fingerprints.h"
#include "model/merge.h"
#include "random_report.h"
#include "util/file.h"
#include "util/scratch.h"

enum { UNIT_COUNT = 120, IMAGE_COUNT = 8 };

static void add_random_rows(struct bs_report *report, uint64_t seed, ptrdiff_t unit_count,
                            ptrdiff_t image_count) {
    unit_count += arrlen(report->units);
    image_count += arrlen(report->images);
    for (seed *= 1000; arrlen(report->units) < unit_count || arrlen(report->images) < image_count;
         seed++) {
        struct bs_report part = create_random_report(seed);
        if (arrlen(part.units) && arrlen(report->units) < unit_count) {
            arrput(report->units, arrpop(part.units));
            arrlast(report->units).object.path = bs_format("%llu.o", (unsigned long long)seed);
            bs_compress_tables(&bs_unit_descriptor, &arrlast(report->units));
        }
        if (arrlen(part.images) && arrlen(report->images) < image_count) {
            arrput(report->images, arrpop(part.images));
            arrlast(report->images).path = bs_format("%llu.so", (unsigned long long)seed);
        }
        bs_free_report(&part);
    }
}

static struct bs_report create_marked_report(uint64_t seed) {
    struct bs_report report = create_random_report(seed);
    add_random_rows(&report, seed, UNIT_COUNT, IMAGE_COUNT);
    bs_each (unit, report.units)
        bs_mark_unit(unit);
    return report;
}

static struct bs_report load_report(bs_string_id path) {
    json_t *independent = json_load_file(path, JSON_REJECT_DUPLICATES, nullptr);
    assert_non_null(independent);
    json_decref(independent);
    struct bs_report report;
    assert_true(bs_read_report(fopen(path, "re"), &report, &(struct bs_error){}));
    bs_resolve_references(&report);
    return report;
}

// Returns whether the draft was used. Consumes the report.
static bool check_draft(struct bs_report report, void (*change)(struct bs_report *)) {
    struct bs_error error = {};
    const bs_string_id directory = bs_make_scratch_directory(&error);
    struct bs_report_draft draft = {};
    static const atomic_bool should_stop = false;
    bs_write_draft(&draft, directory, &report, &should_stop);
    change(&report);
    const bs_string_id actual = bs_format("%s/actual.json", directory);
    const bool is_finished = bs_finish_draft(&draft, &report, actual);
    BS_AUTO_ARRAY bs_string_id *files = bs_list_files(directory, "*.json " BS_TEMPORARY_GLOB);
    assert_int_equal(is_finished, arrlen(files));
    if (is_finished) {
        const bs_string_id expected = bs_format("%s/expected.json", directory);
        assert_true(bs_save_report(expected, &report, &error));
        assert_same_report(load_report(expected), load_report(actual));
    }
    bs_remove_scratch_directory(directory);
    bs_free_report(&report);
    return is_finished;
}

static ptrdiff_t draw_index(ptrdiff_t count) {
    if (count <= 0)
        abort();
    return draw_random(count);
}

static void change_few_rows(struct bs_report *report) {
    const ptrdiff_t removed_index = draw_random(2) ? 0 : draw_index(arrlen(report->units));
    bs_free_unit(&report->units[removed_index]);
    arrdel(report->units, removed_index);
    report->units[draw_index(arrlen(report->units))].gc_count++;
    struct bs_unit *unit = &report->units[draw_index(arrlen(report->units))];
    bs_append_row(unit->passes, &bs_pass_descriptor, (struct bs_pass){.name = bs_intern("added")});
    for (int64_t count = draw_random(IMAGE_COUNT + 1); count > 0; count--) {
        const ptrdiff_t index = draw_index(arrlen(report->images));
        bs_free_image(&report->images[index]);
        arrdel(report->images, index);
    }
    bs_each (image, report->images)
        if (arrlen(image->symbols) && !draw_random(4))
            image->symbols->local = !image->symbols->local;
    report->exit_status = 3;
    add_random_rows(report, 1000 + (uint64_t)draw_random(1000), draw_random(3), draw_random(2));
}

static void test_a_draft_takes_changed_added_and_removed_rows(void **) {
    enum { ROUND_COUNT = 30 };
    int finished_count = 0;
    for (uint64_t seed = 1; seed <= ROUND_COUNT; seed++)
        finished_count += check_draft(create_marked_report(seed), change_few_rows);
    assert_in_range(finished_count, ROUND_COUNT * 2 / 3, ROUND_COUNT);
}

static void change_a_third_of_the_units(struct bs_report *report) {
    for (int i = 0; i < UNIT_COUNT / 3; i++)
        report->units[i].gc_count++;
}

static void add_many_names(struct bs_report *report) {
    for (int i = 0; i < 1000; i++)
        arrput(report->images->needed_libraries,
               (struct bs_needed_library){bs_format("%0100d", i)});
}

static void add_a_long_unit(struct bs_report *report) {
    report->units->toolchain.version = bs_format("%0200000d", 1);
}

static void add_a_long_opening(struct bs_report *report) {
    report->run = bs_format("%05000d", 1);
}

static void test_a_draft_is_dropped_if_the_changes_do_not_fit(void **) {
    assert_false(check_draft(create_marked_report(1), change_a_third_of_the_units));
    assert_false(check_draft(create_marked_report(1), add_many_names));
    assert_false(check_draft(create_marked_report(1), add_a_long_unit));
    assert_false(check_draft(create_marked_report(1), add_a_long_opening));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_draft_takes_changed_added_and_removed_rows),
        cmocka_unit_test(test_a_draft_is_dropped_if_the_changes_do_not_fit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
