// Fuzzes the parser of the compilers' optimization messages.
#include "recorder/remark_text.h"
#include "util/array.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = bs_check_allocation(strndup((const char *)data, size));
    struct bs_remark *remarks = bs_parse_gcc_loop_messages(bs_intern("function"), text);
    bs_each (remark, remarks)
        if (remark->line < 0 || remark->column < 0)
            abort();
    const bs_string_id reason = bs_extract_reason(text);
    if (reason && strpbrk(reason, "\"\n"))
        abort();
    arrfree(remarks);
    free(text);
    return 0;
}
