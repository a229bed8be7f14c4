// The encodings of stored files: what is written reads back, and what is malformed is named.
#include "random_report.h"
#include "storage/base64.h"
#include "util/parallel.h"
#include "util/run_length.h"

#include <string.h>

static void test_report_is_valid_json_and_reads_back(void **) {
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        char *text = get_text(create_random_report(seed));
        json_t *independent = json_loads(text, JSON_REJECT_DUPLICATES, nullptr);
        assert_non_null(independent);
        json_decref(independent);
        struct bs_report read;
        assert_true(bs_parse_report(text, strlen(text), &read, &(struct bs_error){}));
        assert_same_report(create_random_report(seed), read);
        free(text);
    }
}

static char *get_unit_text(const struct bs_unit *unit) {
    struct bs_report report = bs_create_report();
    arrput(report.units, *unit);
    char *text = nullptr;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    bs_write_report(out, &report, nullptr, nullptr);
    (void)fclose(out);
    arrfree(report.units);
    bs_free_report(&report);
    return text;
}

static void test_threads_write_each_unit_of_a_large_report(void **) {
    enum { UNIT_COUNT = 700 };
    bs_enable_threads();
    struct bs_report report = bs_create_report();
    for (uint64_t seed = 1; arrlen(report.units) < UNIT_COUNT; seed++) {
        struct bs_report part = create_random_report(seed);
        if (arrlen(part.units))
            arrput(report.units, arrpop(part.units));
        bs_free_report(&part);
    }
    char *texts[UNIT_COUNT];
    for (int i = 0; i < UNIT_COUNT; i++)
        texts[i] = get_unit_text(&report.units[i]);
    char *text = get_text(report);
    assert_true(bs_parse_report(text, strlen(text), &report, &(struct bs_error){}));
    assert_int_equal(UNIT_COUNT, arrlen(report.units));
    for (int i = 0; i < UNIT_COUNT; i++) {
        char *actual = get_unit_text(&report.units[i]);
        assert_string_equal(texts[i], actual);
        free(actual);
        free(texts[i]);
    }
    free(text);
    bs_free_report(&report);
}

static struct bs_report create_random_record(uint64_t seed) {
    struct bs_report record = create_random_report(seed);
    while (arrlen(record.units) > 1) {
        struct bs_unit unit = arrpop(record.units);
        bs_free_unit(&unit);
    }
    arrfree(record.steps);
    arrfree(record.dependencies);
    struct bs_image **const lists[] = {&record.images, &record.other_images};
    bs_each_fixed (images, lists)
        while (arrlen(**images)) {
            struct bs_image image = arrpop(**images);
            bs_free_image(&image);
        }
    return record;
}

static void test_packed_record_reads_back(void **) {
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        struct bs_report record = create_random_record(seed);
        char *text = nullptr;
        size_t length = 0;
        FILE *out = open_memstream(&text, &length);
        bs_write_packed_record(out, &record, nullptr, &(struct bs_error){});
        (void)fclose(out);
        struct bs_report read;
        assert_true(bs_parse_report(text, length, &read, &(struct bs_error){}));
        assert_same_report(record, read);
        free(text);
    }
}

// The reader takes the usual spelling past its JSON parser.
static void test_packed_tables_read_the_same_in_any_spelling(void **) {
    struct bs_report record = create_random_record(1);
    char *text = nullptr;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    bs_write_packed_record(out, &record, nullptr, &(struct bs_error){});
    (void)fclose(out);
    static const char key[] = "\"packed_tables\":\"";
    const char *const digits = strstr(text, key) + strlen(key);
    const bs_string_id start = bs_intern_bytes(text, (size_t)(digits - text) - strlen(key));
    const bs_string_id spellings[] = {
        bs_format("%s\"packed_tables\" : \"%s", start, digits),
        bs_format("%s%s\\u%04x%s", start, key, *digits, digits + 1),
        bs_format("%s\"decoy\\%sAAAA\",%s%s", start, key, key, digits),
        bs_format("%s\"decoy\":{%sAAAA\"},%s%s", start, key, key, digits),
    };
    bs_each_fixed (spelling, spellings) {
        struct bs_report actual;
        assert_true(bs_parse_report(*spelling, strlen(*spelling), &actual, &(struct bs_error){}));
        assert_same_report(create_random_record(1), actual);
    }
    bs_free_report(&record);
    free(text);
}

static void test_column_reads_back_from_its_runs(void **) {
    enum { MAX_CELLS = 40 };
    seed_random(1);
    for (int round = 0; round < 5000; round++) {
        const enum bs_run_coding coding = round % 2 ? BS_AS_DELTAS : BS_AS_VALUES;
        const size_t count = (size_t)draw_random(MAX_CELLS);
        int64_t cells[MAX_CELLS] = {};
        for (size_t row = 0; row < count; row++)
            cells[row] =
                row && draw_random(3)
                    ? cells[row - 1] + draw_random(2)
                    : (draw_random(1000) * (int64_t)(UINT64_C(1) << (unsigned)draw_random(43))) - 1;
        uint8_t *bytes = nullptr;
        bs_put_runs(&bytes, coding, cells, count);
        struct bs_error error = {};
        struct bs_cursor in = bs_make_cursor(bytes, arrlenu(bytes), &error);
        int64_t read[MAX_CELLS] = {};
        assert_true(bs_take_runs(&in, coding, read, count));
        assert_memory_equal(cells, read, sizeof cells);
        assert_int_equal(0, bs_count_remaining_bytes(in));
        arrfree(bytes);
    }
}

static void test_numbers_of_every_width_read_back(void **) {
    for (unsigned bits = 0; bits < 64; bits++) {
        BS_AUTO_ARRAY uint8_t *bytes = nullptr;
        bs_put_numbers(&bytes, BS_NUMBERS(UINT64_C(1) << bits, UINT64_MAX >> bits));
        struct bs_error error = {};
        struct bs_cursor in = bs_make_cursor(bytes, arrlenu(bytes), &error);
        assert_int_equal(UINT64_C(1) << bits, bs_take_number(&in));
        assert_int_equal(UINT64_MAX >> bits, bs_take_number(&in));
        assert_false(bs_has_error(&error));
    }
}

static void test_cursor_keeps_its_first_error(void **) {
    struct bs_error error = {};
    struct bs_cursor in = bs_make_cursor("abcde", 5, &error);
    bs_take_bytes(&in, 2);
    assert_int_equal(0, bs_count_remaining_bytes(bs_take_bytes(&in, 16)));
    assert_int_equal(0, bs_take_number(&in));
    assert_string_equal("at offset 2: unexpected end of data: expected 16 bytes, got 3",
                        error.message);
}

static void test_run_longer_than_its_column_is_rejected(void **) {
    struct bs_error error = {};
    struct bs_cursor in = bs_make_cursor((const uint8_t[]){5, 0, 9}, 3, &error);
    assert_false(bs_take_runs(&in, BS_AS_VALUES, (int64_t[4]){}, 4));
    assert_string_equal("at offset 3: a run has 9 cells, and its column has 3 left", error.message);
}

static void test_base64_reads_back_and_rejects_other_characters(void **) {
    const uint8_t bytes[] = {0, 1, 127, 128, 254, 255};
    BS_AUTO_ARRAY char *text = bs_encode_base64(bytes, sizeof bytes);
    struct bs_error error = {};
    BS_AUTO_ARRAY uint8_t *decoded = bs_decode_base64(text, arrlenu(text), &error);
    assert_memory_equal(bytes, decoded, sizeof bytes);
    assert_false(bs_has_error(&error));
    bs_take_base64("AB+D", 4, &error);
    assert_contains(error.message, "AB+D");
}

static void test_malformed_report_is_named_with_offset_and_value(void **) {
#define UNIT(fields)                                                                               \
    BS_OPENING                                                                                     \
    "3,\"names\":[\"x\"],\"units\":[{\"source\":\"a.c\",\"object\":{\"path\":\"a.o\"}," fields "}" \
    "]"                                                                                            \
    "}"
    static const char *const cases[][2] = {
        {UNIT("\"role\":\"sidekick\""), "\"role\" holds the unknown value \"sidekick\""},
        {UNIT("\"gc_us\":-7"), "\"gc_us\" holds -7"},
        {UNIT("\"earlier\":3"), "the number 3"},
        {UNIT("\"passes\":{\"rows\":1,\"name\":[2]}"), "refers to name 2, and the file lists 1"},
        {UNIT("\"passes\":{\"rows\":1,\"name\":[0]}"), "row 0 of \"passes\" has no \"name\""},
        {UNIT("\"passes\":{\"rows\":2,\"name\":[1]}"), "has 1 cells for 2 rows"},
        {UNIT("\"sites\":{\"rows\":1,\"function\":[4]}"),
         "refers to row 4 of \"functions\", which has 0"},
        {UNIT("\"packed_tables\":\"AAAA\""), "not a whole zstd frame"},
        {BS_OPENING "3,\"names\":[", "unexpected end of file at offset 44"},
    };
#undef UNIT
    bs_each_fixed (each, cases) {
        struct bs_report report;
        struct bs_error error = {};
        assert_false(bs_parse_report((*each)[0], strlen((*each)[0]), &report, &error));
        assert_contains(error.message, "at offset ");
        assert_contains(error.message, (*each)[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_report_is_valid_json_and_reads_back),
        cmocka_unit_test(test_threads_write_each_unit_of_a_large_report),
        cmocka_unit_test(test_packed_record_reads_back),
        cmocka_unit_test(test_packed_tables_read_the_same_in_any_spelling),
        cmocka_unit_test(test_column_reads_back_from_its_runs),
        cmocka_unit_test(test_numbers_of_every_width_read_back),
        cmocka_unit_test(test_cursor_keeps_its_first_error),
        cmocka_unit_test(test_run_longer_than_its_column_is_rejected),
        cmocka_unit_test(test_base64_reads_back_and_rejects_other_characters),
        cmocka_unit_test(test_malformed_report_is_named_with_offset_and_value),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
