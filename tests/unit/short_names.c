// Names that are shortened keep whole words, and the part that tells most.
#include "output/views/text_width.h"
#include "util/array.h"

#include "harness.h"

static void test_names_lose_their_least_telling_parts([[maybe_unused]] void **state) {
    static const struct {
        const char *text;
        int width;
        const char *expected;
    } cases[] = {
        {"db::(anonymous namespace)::Merger::Next()", 20, "db::Merger::Next()"},
        {"void std::vector<int, std::allocator<int> >::push_back(int const&)", 26,
         "…::vector<…>::push_back(…)"},
        {"g++ → CMakeFiles/db.dir/db/version_set.cc.o", 30, "g++ → …/db/version_set.cc.o"},
        {"/home/me/a_file_with_a_long_name.c", 10, "…/a_file_with_a_long_name.c"},
        {"a_function_with_a_long_name", 10, "a_function_with_a_long_name"},
        {"the two builds recorded different work here", 22, "the two builds…"},
        {"/usr/include/sys/stat.h", 80, "<sys/stat.h>"},
        {"/", 0, "/"},
    };
    bs_each_fixed (sample, cases)
        assert_string_equal(bs_shorten_text(bs_intern(sample->text), sample->width),
                            sample->expected);
}

static void test_system_headers_read_as_they_are_included([[maybe_unused]] void **state) {
    static const char *const cases[][2] = {
        {"/usr/include/c++/12/map:60", "<map>:60"},
        {"by /usr/include/x86_64-linux-gnu/sys/types.h, and "
         "/usr/lib/llvm-22/lib/clang/22/include/stddef.h",
         "by <sys/types.h>, and <stddef.h>"},
        {"/usr/include/x86_64-linux-gnu/c++/12/bits/c++config.h", "<bits/c++config.h>"},
        {"/home/me/project/include/db.h", "/home/me/project/include/db.h"},
    };
    bs_each_fixed (sample, cases)
        assert_string_equal(bs_abbreviate_system_headers(bs_intern((*sample)[0])), (*sample)[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_names_lose_their_least_telling_parts),
        cmocka_unit_test(test_system_headers_read_as_they_are_included),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
