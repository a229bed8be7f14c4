// Strings, paths and the names of symbols.
#include "analysis/symbol_names.h"
#include "harness.h"
#include "model/template_sets.h"
#include "output/views/text_width.h"
#include "util/array.h"
#include "util/path.h"

#include <jansson.h>

static void test_invalid_utf8_is_escaped_reversibly(void **) {
    seed_random(1);
    for (int round = 0; round < 5000; round++) {
        char bytes[8] = {};
        for (size_t i = 0; i < sizeof bytes - 1; i++)
            bytes[i] = (char)(draw_random(2) ? 'a' : 1 + draw_random(0xED));
        const bs_string_id name = bs_intern(bytes);
        json_t *valid = json_string(name);
        assert_non_null(valid);
        json_decref(valid);
        assert_string_equal(bytes, bs_unescape_string(name));
    }
}

static void test_path_that_holds_an_escape_character_keeps_its_bytes(void **) {
    static const char *const pieces[] = {"\xEE", "\xBE", "\x80", "\uEF80", "\uEFFF", "\uEF00", "a"};
    seed_random(1);
    for (int round = 0; round < 2000; round++) {
        char bytes[16] = {};
        char *end = bytes;
        for (int count = 0; count < 4; count++)
            end = stpcpy(end, pieces[draw_random(bs_count(pieces))]);
        assert_string_equal(bytes,
                            bs_unescape_string(bs_path_join("/", bs_escape_path(bytes))) + 1);
    }
}

static void test_relative_path_leads_to_its_target(void **) {
    static const char *const directories[] = {"/", "/a", "/a/b", "/a/bc", "/a/b/c/d", "/x/y"};
    bs_each_fixed (from, directories)
        bs_each_fixed (to, directories)
            assert_string_equal(*to, bs_path_join(*from, bs_path_compute_relative(bs_intern(*from),
                                                                                  bs_intern(*to))));
}

static void test_names_are_grouped_and_shortened(void **) {
    assert_string_equal("std::vector<$>::at",
                        bs_get_template_set("std::vector<std::pair<int, int>>::at"));
    assert_string_equal("a::operator<<<$>", bs_get_template_set("a::operator<<<char>"));
    assert_string_equal("box<$>::operator->", bs_get_template_set("box<int>::operator->"));
    assert_string_equal(
        "leveldb", bs_get_outermost_scope(bs_get_qualified_name(bs_intern("_ZTVN7leveldb2DBE"))));
    const bs_string_id name =
        bs_intern("std::map<std::string, std::vector<int>>::find(std::string const&)");
    assert_string_equal("std::map<…>::find(…)", bs_shorten_text(name, 30));
    const bs_string_id shortest = bs_shorten_text(name, 1);
    assert_true(bs_ends_with(shortest, "find(…)"));
    for (int width = bs_measure_text_width(shortest); width < 70; width++)
        assert_true(bs_measure_text_width(bs_shorten_text(name, width)) <= width);
}

// Each level is a pair of two of the level before.
static void test_demangling_is_bounded(void **) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *cxx_symbol = "_Z1f1AIiiE";
    for (int level = 0; level < 35; level++)
        cxx_symbol = bs_format("%sS_IS%c_S%c_E", cxx_symbol, digits[level], digits[level]);
    // A back-reference holds an offset minus 1, in base 62.
    static const char rust_digits[] =
        "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *rust_symbol = "_RIC1fTllE";
    for (size_t level = 0, offset = strlen("IC1f") - 1; level < 60; level++) {
        const char *reference =
            bs_format("B%c%c_", rust_digits[offset / 62], rust_digits[offset % 62]);
        offset = strlen(rust_symbol) - strlen("_R") - 1;
        rust_symbol = bs_format("%sT%s%sE", rust_symbol, reference, reference);
    }
    assert_true(bs_starts_with(bs_demangle(cxx_symbol), "f(A<int, int>, "));
    assert_true(bs_ends_with(bs_demangle(cxx_symbol), "…"));
    assert_true(bs_ends_with(bs_demangle(bs_format("%sE", rust_symbol)), "…"));
}

static void test_ordinals_are_removed(void **) {
    assert_string_equal("f(int)::{lambda(int)#}::operator()(int) const::taps",
                        bs_remove_ordinals(bs_demangle("_ZZZ1fiENKUliE0_clEiE4taps")));
    assert_string_equal("f()::$_::run2", bs_remove_ordinals("f()::$_12::run2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_invalid_utf8_is_escaped_reversibly),
        cmocka_unit_test(test_path_that_holds_an_escape_character_keeps_its_bytes),
        cmocka_unit_test(test_relative_path_leads_to_its_target),
        cmocka_unit_test(test_names_are_grouped_and_shortened),
        cmocka_unit_test(test_demangling_is_bounded),
        cmocka_unit_test(test_ordinals_are_removed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
