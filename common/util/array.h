// Growable arrays, from stb_ds: a null pointer is an empty array, arrput appends, arrlen counts
// and arrfree frees. Growing an array moves its elements.
#pragma once

#include "util/memory.h"

#include <stdlib.h>

#define STBDS_REALLOC(context, block, bytes) bs_resize(block, bytes)
#define STBDS_FREE(context, block) free(block)
#include <stb/stb_ds.h>

// Visits a pointer to each element. The array must not grow meanwhile.
#define bs_each(element, array)                                                         \
    for (typeof_unqual(&(array)[0]) element = (array), element##_end = bs_end(element); \
         element != element##_end; element++)
#define bs_end(array) ((array) ? (array) + arrlen(array) : (array))

// Visits a pointer to each element of a C array.
#define bs_each_fixed(element, array)                                                        \
    for (typeof_unqual(&(array)[0]) element = (array); element != (array) + bs_count(array); \
         element++)
#define bs_count(array) (sizeof(array) / sizeof((array)[0]))

#define bs_sort(array, compare) \
    ((array) ? qsort(array, arrlenu(array), sizeof *(array), compare) : (void)0)

// Binary search: the first `index` from `start` for which `is_before` is false, or else `end`. It
// must be false for all later ones too.
#define bs_find_partition(index, start, end, is_before)                               \
    ({                                                                                \
        ptrdiff_t index##_low = (start);                                              \
        for (ptrdiff_t index##_high = (end); index##_low < index##_high;) {           \
            const ptrdiff_t index = index##_low + ((index##_high - index##_low) / 2); \
            if (is_before)                                                            \
                index##_low = (index) + 1;                                            \
            else                                                                      \
                index##_high = index;                                                 \
        }                                                                             \
        index##_low;                                                                  \
    })

// -1, 0 or 1, for comparison functions.
#define bs_order(left, right) (((left) > (right)) - ((left) < (right)))

// For code that does not know the element type. New elements are not initialized.
[[gnu::returns_nonnull]] void *bs_resize_array(void *array, size_t element_size, size_t length);
// Frees the array that `address` points to, and sets it to null. It fits [[gnu::cleanup]].
void bs_free_array_at(const void *address);

// Declares an array that is freed at the end of the block.
#define BS_AUTO_ARRAY [[gnu::cleanup(bs_free_array_at)]]
