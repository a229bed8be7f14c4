// A binary heap, as an array whose first entry has the lowest key.
#pragma once

#include <stdint.h>

struct bs_heap_entry {
    double key;
    int32_t value;
};

void bs_push_heap(struct bs_heap_entry **heap, struct bs_heap_entry entry);
// The heap must not be empty.
struct bs_heap_entry bs_pop_heap(struct bs_heap_entry *heap);
