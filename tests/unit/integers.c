// Columns of integers, packed in memory and as the text of a report.
#include "harness.h"
#include "storage/json_text.h"
#include "storage/report_json.h"
#include "util/bit_packing.h"

#include <inttypes.h>

static uint64_t draw_bits(unsigned bit_count) {
    uint64_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 16U | (uint64_t)draw_random(1 << 16);
    return bit_count ? bits >> (64 - bit_count) : 0;
}

static void test_cells_of_every_width_unpack(void **) {
    enum { MAX_CELL_COUNT = 40 };
    for (unsigned round = 0; round < 65 * 50; round++) {
        const size_t count = (size_t)draw_random(MAX_CELL_COUNT);
        const uint64_t origin = round % 2 ? draw_bits(64) : UINT64_MAX;
        int64_t cells[MAX_CELL_COUNT] = {};
        for (size_t row = 0; row < count; row++)
            cells[row] = (int64_t)(origin + draw_bits(round % 65));
        const struct bs_bit_range range = bs_measure_bit_range(cells, count);
        // Of the exact size, so that the sanitizer checks the slack.
        uint8_t *bytes =
            bs_allocate(bs_count_packed_bytes(range, count) + BS_PACKING_SLACK_BYTES, 1);
        bs_pack_bits(bytes, range, cells, count);
        int64_t unpacked[MAX_CELL_COUNT] = {};
        bs_unpack_bits(bytes, range, unpacked, count);
        assert_memory_equal(cells, unpacked, sizeof cells);
        free(bytes);
    }
}

static void assert_formatted_as_printf(int64_t number) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%" PRId64, number);
    BS_AUTO_ARRAY char *text = nullptr;
    bs_append_integer(&text, number);
    arrput(text, '\0');
    assert_string_equal(expected, text);
}

static void test_integers_are_formatted_as_printf_does(void **) {
    for (int64_t number = -20; number < 20'000; number++)
        assert_formatted_as_printf(number);
    for (int64_t power = 10; power <= INT64_MAX / 10; power *= 10)
        for (int64_t number = power - 1; number <= power + 1; number++)
            assert_formatted_as_printf(number);
    for (unsigned round = 0; round < 65 * 500; round++)
        assert_formatted_as_printf((int64_t)draw_bits(round % 65));
    assert_formatted_as_printf(INT64_MIN);
    assert_formatted_as_printf(INT64_MAX);
}

static bool parse_column(const char *cells, int row_count, struct bs_report *report,
                         struct bs_error *error) {
    const bs_string_id text =
        bs_format(BS_OPENING "3,\"names\":[\"a\\\":[1,2,3,4,5,6,7,8,9,10,11,12\"],\"file_changes\":"
                             "{\"rows\":%d,\"path\":1,"
                             "\"commits\":[%s]},\"other\":\":[1,2,3,4,5,6,7,8,9,10,11,12]\"}",
                  row_count, cells);
    return bs_parse_report(text, strlen(text), report, error);
}

static void test_column_reads_in_any_valid_spelling(void **) {
    static const char *const spellings[] = {"0,-1,20,300",  "0,-1,20 ,300",  "0,-1, 20,300",
                                            " 0,-1,20,300", "-0,-1,2e1,300", "0,-1,20.0,300\r\n"};
    bs_each_fixed (spelling, spellings) {
        struct bs_report report;
        assert_true(parse_column(*spelling, 4, &report, &(struct bs_error){}));
        assert_string_equal("a\":[1,2,3,4,5,6,7,8,9,10,11,12", report.file_changes->path);
        const int expected[] = {0, -1, 20, 300};
        for (int row = 0; row < 4; row++)
            assert_int_equal(expected[row], report.file_changes[row].commit_count);
        bs_free_report(&report);
    }
}

static void test_malformed_column_is_rejected(void **) {
    static const char *const spellings[] = {"1,2,",        "1,,2",  ",1,2",
                                            "01,2",        "1,-,2", "1,+2",
                                            "1,2,3",       "1,-2",  "99999999999999999999,1",
                                            "1,4294967296"};
    bs_each_fixed (spelling, spellings) {
        struct bs_report report;
        struct bs_error error = {};
        assert_false(parse_column(*spelling, 2, &report, &error));
        assert_contains(error.message, "at offset ");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cells_of_every_width_unpack),
        cmocka_unit_test(test_integers_are_formatted_as_printf_does),
        cmocka_unit_test(test_column_reads_in_any_valid_spelling),
        cmocka_unit_test(test_malformed_column_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
