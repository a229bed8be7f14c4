#include "recorder/remark_text.h"

#include "recorder/error_boundary.h"
#include "util/array.h"

#include <ctype.h>

// One line: "FILE:LINE:COLUMN: optimized: TEXT" or "FILE:LINE:COLUMN: missed: TEXT".
struct message {
    struct bs_remark remark; // its location and outcome
    const char *text;        // null for any other line
};

// Removes ":NUMBER" from the end of `text`. Returns the number, or -1 if there is none.
static int32_t remove_trailing_number(char *text) {
    enum { MAX_DIGIT_COUNT = 9 };
    char *colon = strrchr(text, ':');
    const size_t digit_count = colon ? strspn(colon + 1, "0123456789") : 0;
    if (!digit_count || digit_count > MAX_DIGIT_COUNT || colon[1 + digit_count])
        return -1;
    *colon = '\0';
    return (int32_t)strtol(colon + 1, nullptr, 10);
}

// Modifies `line`.
static struct message parse_message(char *line) {
    static const char *const markers[] = {[BS_MISSED] = ": missed: ",
                                          [BS_APPLIED] = ": optimized: "};
    bs_each_fixed (marker, markers) {
        char *location_end = strstr(line, *marker);
        if (!location_end)
            continue;
        const char *text = location_end + strlen(*marker);
        *location_end = '\0';
        const int32_t column = remove_trailing_number(line);
        const int32_t line_number = remove_trailing_number(line);
        if (column >= 0 && line_number >= 0)
            return (struct message){{.file = bs_escape_path(line),
                                     .line = line_number,
                                     .column = column,
                                     .outcome = (enum bs_remark_outcome)(marker - markers)},
                                    text + strspn(text, " ")};
    }
    return (struct message){};
}

struct bs_remark *bs_parse_gcc_loop_messages(bs_string_id function, const char *text) {
    BS_AUTO_ARRAY char *copy = nullptr;
    const size_t size = strlen(text) + 1;
    memcpy(arraddnptr(copy, size), text, size);
    struct bs_remark *remarks = nullptr;
    // The reason for a failure is the next message, at the location of the offending statement.
    bool expects_reason = false;
    for (char *rest = copy; rest;) {
        struct message message = parse_message(strsep(&rest, "\n"));
        if (!message.text)
            continue;
        struct bs_remark *remark = &message.remark;
        remark->function = function;
        const bool is_applied = remark->outcome == BS_APPLIED;
        const bool is_failure = !is_applied && strcmp(message.text, "couldn't vectorize loop") == 0;
        if (is_failure) {
            remark->kind = BS_VECTORIZATION;
            arrput(remarks, *remark);
        } else if (!is_applied && expects_reason) {
            arrlast(remarks).reason = bs_intern(message.text);
        } else if (is_applied && bs_matches_any(message.text, "*loop?vectorized* loop*unrolled*")) {
            remark->kind = strstr(message.text, "vectorized") ? BS_VECTORIZATION : BS_UNROLLING;
            remark->reason = bs_intern(message.text);
            arrput(remarks, *remark);
        }
        expects_reason = is_failure;
    }
    return remarks;
}

void bs_record_gcc_loop_messages(struct bs_recorder *recorder, bs_string_id function,
                                 const char *text) {
    BS_ERROR_BOUNDARY();
    BS_AUTO_ARRAY struct bs_remark *remarks = bs_parse_gcc_loop_messages(function, text);
    bs_each (remark, remarks)
        bs_record_remark(recorder, remark);
}

// Whether the `length` bytes at `token` are a word or a number, and not a part of an expression.
static bool is_word(const char *token, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)token[i]) && !strchr("-'/,", token[i]))
            return false;
    return length && !bs_starts_with(token + length, " = ");
}

bs_string_id bs_extract_reason(const char *message) {
    static const char *const prefixes[] = {
        "loop not vectorized: ", "not vectorized: ", "not vectorized, ", "loop vectorized using "};
    if (!message)
        return nullptr;
    bs_each_fixed (prefix, prefixes)
        if (bs_starts_with(message, *prefix))
            message += strlen(*prefix);
    const char *end = message;
    for (const char *token = message;; token = end + 1) {
        const size_t length = strcspn(token, " \n");
        const bool ends_sentence = length && strchr(".:;", token[length - 1]);
        if (!is_word(token, length - ends_sentence))
            break;
        end = token + length - ends_sentence;
        if (*end != ' ')
            break;
    }
    return end > message ? bs_intern_bytes(message, (size_t)(end - message)) : nullptr;
}
