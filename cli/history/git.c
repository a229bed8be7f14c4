#include "history/git.h"

#include "util/array.h"
#include "util/command.h"

char *bs_run_git(const char *const *arguments, const char *input, struct bs_error *error) {
    if (bs_has_error(error))
        return nullptr;
    BS_AUTO_ARRAY bs_string_id *command = nullptr;
    arrput(command, bs_intern("git"));
    arrput(command, bs_intern("--no-optional-locks"));
    for (const char *const *argument = arguments; *argument; argument++)
        arrput(command, bs_intern(*argument));
    arrput(command, nullptr);
    struct bs_process_result result = bs_run_process(command, input, arrlenu(input));
    if (!result.has_succeeded) {
        char *message = bs_check_allocation(strdup(result.messages));
        for (char *at = message; (at = strchr(at, '\n'));)
            *at = ' ';
        bs_set_error(error, "`git %s` failed: %s", *arguments, message);
        free(message);
        arrfree(result.output);
    }
    return result.output;
}

bs_string_id bs_query_git(const char *const *arguments) {
    BS_AUTO_ARRAY char *output = bs_run_git(arguments, nullptr, &(struct bs_error){});
    return output ? bs_intern_bytes(output,
                                    arrlenu(output) - (arrlen(output) && arrlast(output) == '\n'))
                  : nullptr;
}

void bs_append_format(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *part = bs_unescape_string(bs_format_list(format, arguments));
    va_end(arguments);
    if (*part)
        memcpy(arraddnptr(*text, strlen(part)), part, strlen(part));
}

bs_string_id bs_take_field(const char **cursor, char separator) {
    const char *end = strchrnul(*cursor, separator);
    const bs_string_id field = bs_intern_bytes(*cursor, (size_t)(end - *cursor));
    *cursor = end + (*end != '\0');
    return field;
}
