// Compiles stb_ds with our allocator.
#define STB_DS_IMPLEMENTATION
#include "util/array.h"

void *bs_resize_array(void *array, size_t element_size, size_t length) {
    array = stbds_arrgrowf(array, element_size, 0, length ? length : 1);
    stbds_header(array)->length = length;
    return array;
}

void bs_free_array_at(const void *address) {
    char *array = nullptr;
    memcpy((void *)&array, address, sizeof array);
    arrfree(array);
    memcpy((void *)address, (const void *)&array, sizeof array);
}
