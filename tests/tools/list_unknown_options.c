// Usage: list_unknown_options LINKER NAME... Prints each long option that our grammar lacks.
#include "binutils/link_options.h"
#include "util/string_id.h"

#include <stdio.h>

static bool is_known_option(enum bs_tool linker, const char *name, const char *suffix) {
    char *argv[] = {(char *)bs_format("--%s%s", name, suffix), "value", nullptr};
    char *const *cursor = argv;
    return bs_read_link_argument(linker, &cursor).kind == BS_LINK_OPTION;
}

int main(int argc, char **argv) {
    enum bs_tool linker = BS_TOOL_BFD;
    while (linker < BS_TOOL_MOLD && strcmp(bs_get_tool_name(linker), argv[1]) != 0)
        linker++;
    for (int i = 2; i < argc; i++)
        if (!is_known_option(linker, argv[i], "") && !is_known_option(linker, argv[i], "=value"))
            puts(argv[i]);
    return 0;
}
