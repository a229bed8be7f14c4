// The rules by which an image continues another.
#include "analysis/diff/image_pairs.h"

#include "harness.h"

#include "util/array.h"

#include <stdlib.h>

static void test_version_removal([[maybe_unused]] void **state) {
    static const char *const cases[][2] = {
        {"libz.so.1.3", "libz.so"}, {"libfoo-2.10.so", "libfoo.so"}, {"tool-v2", "tool"},
        {"tool-3f9c0a1b", "tool"},  {"v1/lib_4.a", "v1/lib.a"},      {"sha256sum", "sha256sum"},
        {"render-3d", "render-3d"}, {"lib-facade", "lib-facade"},    {"", ""},
    };
    bs_each_fixed (entry, cases)
        assert_string_equal(bs_remove_version((*entry)[0]), (*entry)[1]);
}

// Each character of `sources` stands for one source file.
static void add_image(struct bs_image_identity **identities, const char *path, const char *soname,
                      const char *sources) {
    struct bs_image_identity identity = {.path = bs_intern(path),
                                         .soname = bs_intern(soname),
                                         .kind = BS_SHARED_LIBRARY,
                                         .is_primary = true};
    for (; *sources; sources++)
        arrput(identity.sources, (uint64_t)*sources);
    arrput(*identities, identity);
}

static void test_pairing_order([[maybe_unused]] void **state) {
    struct bs_image_identity *before = nullptr;
    add_image(&before, "same", nullptr, "ab");
    add_image(&before, "first.so", "libnamed.so.1", "cd");
    add_image(&before, "libz.so.1", nullptr, "ef");
    add_image(&before, "client", nullptr, "ghi");
    add_image(&before, "gone", nullptr, "jkl");
    struct bs_image_identity *after = nullptr;
    add_image(&after, "new", nullptr, "jmn");
    add_image(&after, "server", nullptr, "ghx");
    add_image(&after, "lib/libz.so.2", nullptr, "cd");
    add_image(&after, "second.so", "libnamed.so.1", "ab");
    add_image(&after, "same", nullptr, "ef");
    ptrdiff_t *counterparts = bs_pair_images(before, after);
    const ptrdiff_t expected[] = {-1, 3, 2, 1, 0};
    assert_memory_equal(counterparts, expected, sizeof expected);
    free(counterparts);
    bs_free_image_identities(before);
    bs_free_image_identities(after);
}

static void test_ambiguous_names([[maybe_unused]] void **state) {
    struct bs_image_identity *before = nullptr;
    add_image(&before, "test_1", nullptr, "a");
    add_image(&before, "test_2", nullptr, "b");
    struct bs_image_identity *after = nullptr;
    add_image(&after, "test_3", nullptr, "b");
    add_image(&after, "test_4", nullptr, "c");
    ptrdiff_t *counterparts = bs_pair_images(before, after);
    const ptrdiff_t expected[] = {1, -1};
    assert_memory_equal(counterparts, expected, sizeof expected);
    free(counterparts);
    bs_free_image_identities(before);
    bs_free_image_identities(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_version_removal),
        cmocka_unit_test(test_pairing_order),
        cmocka_unit_test(test_ambiguous_names),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
