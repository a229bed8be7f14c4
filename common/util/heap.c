#include "util/heap.h"

#include "util/array.h"

void bs_push_heap(struct bs_heap_entry **heap, struct bs_heap_entry entry) {
    ptrdiff_t index = arrlen(*heap);
    arrput(*heap, entry);
    for (; index && (*heap)[(index - 1) / 2].key > entry.key; index = (index - 1) / 2)
        (*heap)[index] = (*heap)[(index - 1) / 2];
    (*heap)[index] = entry;
}

struct bs_heap_entry bs_pop_heap(struct bs_heap_entry *heap) {
    const struct bs_heap_entry first = *heap;
    const struct bs_heap_entry last = arrpop(heap);
    ptrdiff_t index = 0;
    for (ptrdiff_t child = 1; child < arrlen(heap); index = child, child = (2 * child) + 1) {
        child += child + 1 < arrlen(heap) && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= last.key)
            break;
        heap[index] = heap[child];
    }
    heap[index] = last;
    return first;
}
