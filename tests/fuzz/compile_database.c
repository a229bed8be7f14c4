// Fuzzes the parser of compile_commands.json.
#include "input/compile_database.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bs_free_compile_commands(
        bs_parse_compile_database((const char *)data, size, &(struct bs_error){}));
    return 0;
}
