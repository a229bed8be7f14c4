// Fuzzes the parser of linker command lines. Each line of the input is an argument.
#include "binutils/link_command.h"
#include "util/array.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *const text = strndup((const char *)data, size);
    char **argv = nullptr;
    for (char *rest = text; rest;)
        arrput(argv, strsep(&rest, "\n"));
    arrput(argv, nullptr);
    for (enum bs_tool linker = BS_TOOL_BFD; linker <= BS_TOOL_MOLD; linker++) {
        struct bs_link_command command = bs_parse_link_command(linker, argv);
        if (arrlen(command.operands) >= arrlen(argv))
            abort();
        bs_free_link_command(&command);
    }
    arrfree(argv);
    free(text);
    return 0;
}
