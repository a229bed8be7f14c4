// Expands the "@FILE" arguments of assemblers and linkers.
#pragma once

struct bs_expanded_arguments {
    // An array that ends with a null. It is null if a response file cannot be read without
    // consuming it, as a pipe, or if they nest too deeply. Its strings last as long as the process.
    char **argv;
    // Some response file has quoting or an encoding on which the tools' tokenizers disagree.
    bool is_ambiguous;
};

struct bs_expanded_arguments bs_expand_response_files(char *const *argv);

// Splits a response file's text in place, and returns an array. Sets `*is_ambiguous` as above.
char **bs_split_response_file(char *text, bool *is_ambiguous);
