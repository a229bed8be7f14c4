#include "util/memory.h"

#include "util/diagnostic.h"

#include <stdlib.h>

[[gnu::tls_model("initial-exec")]] thread_local struct bs_boundary *bs_innermost_boundary;

void bs_raise_out_of_memory(void) {
    if (bs_innermost_boundary)
        _longjmp(bs_innermost_boundary->target, 1);
    bs_exit_with_error(BS_OUT_OF_MEMORY);
}

bool bs_catch_out_of_memory(void (*work)(void *), void *context) {
    struct bs_boundary boundary;
    boundary.outer = bs_innermost_boundary;
    if (_setjmp(boundary.target) != 0) {
        bs_innermost_boundary = boundary.outer;
        return false;
    }
    bs_innermost_boundary = &boundary;
    work(context);
    bs_innermost_boundary = boundary.outer;
    return true;
}

void *bs_check_allocation(void *block) {
    if (!block)
        bs_raise_out_of_memory();
    return block;
}

void *bs_resize(void *block, size_t bytes) {
    return bs_check_allocation(realloc(block, bytes ? bytes : 1));
}

void *bs_allocate(size_t count, size_t size) {
    return bs_check_allocation(calloc(count ? count : 1, size));
}
