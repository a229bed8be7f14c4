// Draws a page as Markdown, for a pull request or a job summary.
#include "output/views/page.h"

#include "output/views/text_width.h"
#include "util/array.h"

#include <limits.h>
#include <string.h>

enum { WIDEST_CELL = 100, WIDEST_SENTENCE = 1500 };

// GitHub takes 65,536 characters in a comment, and 1 MiB in a job's summary. This leaves room for
// one more row of each table, and for what a script adds.
enum { MAX_BYTES = 40'000 };

// The length of the command or trailer in backticks that starts at `at`, or 0. Any other backtick
// is the user's text.
static size_t measure_code_span(const char *at) {
    const char *end = *at == '`' ? strpbrk(at + 1, "`|") : nullptr;
    return end && *end == '`' && end[1] != '`' &&
                   (bs_starts_with(at, "`buildstats ") || bs_starts_with(at, "`Buildstats-") ||
                    bs_starts_with(at, "`run --"))
               ? (size_t)(end + 1 - at)
               : 0;
}

// Entities also keep GitHub from making a mention, a reference, an emoji or a link of a name.
static void put_escaped(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        const size_t code_length = at == text || at[-1] == ' ' ? measure_code_span(at) : 0;
        if (code_length) {
            (void)fwrite(at, 1, code_length, out);
            at += code_length - 1;
            continue;
        }
        const bool links = (*at == ':' && at[1] == '/') ||
                           (*at == '.' && at - text >= 3 && bs_starts_with(at - 3, "www"));
        if (links || strchr("@#", *at))
            (void)fprintf(out, "%c&#8203;", *at);
        else if (strchr("&<>", *at))
            (void)fprintf(out, "&#%d;", *at);
        else
            (void)fprintf(out, "%s%c", strchr("\\`*_[]|~$!", *at) ? "\\" : "", *at);
    }
}

static bool is_drawn(const struct bs_table *table, int column) {
    for (ptrdiff_t row = 0; table->columns[column].title && row < bs_table_count_rows(table); row++)
        if (*bs_format_cell(&table->columns[column], &bs_table_get_cell(table, row)[column]))
            return true;
    return false;
}

// `out` can tell its position, and no row starts after `end_offset`.
static void put_table(FILE *out, const struct bs_table *table, bool is_folded, long end_offset) {
    // A title is ours, and in HTML it needs no backslashes.
    (void)fputs(is_folded ? bs_format("\n<details><summary>%s</summary>", table->title) : "\n### ",
                out);
    put_escaped(out, is_folded ? "" : bs_make_printable(table->title));
    (void)fputs("\n\n", out);
    if (table->note) {
        put_escaped(out, bs_make_printable(table->note));
        (void)fputs("\n\n", out);
    }
    int *drawn = nullptr;
    for (int column = 0; column < table->width; column++)
        if (is_drawn(table, column))
            arrput(drawn, column);
    bs_each (column, drawn)
        (void)fprintf(out, "| %s ", table->columns[*column].title);
    (void)fputs(table->share ? "| share |\n" : "|\n", out);
    bs_each (column, drawn)
        (void)fputs(bs_is_text_column(&table->columns[*column]) ? "|---" : "|--:", out);
    (void)fputs(table->share ? "|--:|\n" : "|\n", out);
    BS_AUTO_ARRAY bs_string_id **texts = nullptr;
    bs_each (column, drawn)
        arrput(texts,
               bs_format_column(table, *column,
                                table->columns[*column].type == BS_CELL_PROSE ? WIDEST_SENTENCE
                                                                              : WIDEST_CELL));
    const double whole = bs_table_sum(table, table->share);
    ptrdiff_t row = 0;
    for (; row < bs_table_count_rows(table) && ftell(out) < end_offset; row++) {
        const struct bs_cell *cells = bs_table_get_cell(table, row);
        bs_each (column, texts) {
            (void)fputs("| ", out);
            put_escaped(out, bs_shorten_text((*column)[row], WIDEST_SENTENCE));
            (void)fputc(' ', out);
        }
        const double share = cells[table->share].number / whole;
        if (table->share)
            (void)fputs(share >= 0 ? bs_format("| %.1f%% ", share * 100) : "| ", out);
        (void)fputs("|\n", out);
    }
    arrfree(drawn);
    bs_each (column, texts)
        arrfree(*column);
    if (row < bs_table_count_rows(table))
        (void)fprintf(out, "\n%td more rows do not fit; the JSON format has them all.\n",
                      bs_table_count_rows(table) - row);
    (void)fputs(is_folded ? "\n</details>\n" : "", out);
}

// The lines get half of the bytes, and each table an equal share of what is left.
static void put_page(FILE *out, const struct bs_page *page) {
    const long max_bytes = page->is_bounded ? MAX_BYTES : LONG_MAX / 2;
    (void)fputs("## ", out);
    put_escaped(out, bs_shorten_text(bs_make_printable(page->title), WIDEST_SENTENCE));
    (void)fputs("\n\n", out);
    bs_each (line, page->lines) {
        if (ftell(out) > max_bytes / 2) {
            (void)fprintf(out, "- %td more do not fit.\n", bs_end(page->lines) - line);
            break;
        }
        (void)fputs(line->warns ? "- **Note:** " : "- ", out);
        put_escaped(out, bs_shorten_text(bs_make_printable(line->text), WIDEST_SENTENCE));
        (void)fputc('\n', out);
    }
    bs_each (table, page->tables)
        if (bs_table_count_rows(table))
            put_table(out, table, page->folds_tables,
                      ftell(out) + ((max_bytes - ftell(out)) / (bs_end(page->tables) - table)));
}

void bs_render_markdown(FILE *out, const struct bs_page *page) {
    char *text = nullptr;
    size_t length = 0;
    FILE *buffer = bs_check_allocation(open_memstream(&text, &length));
    put_page(buffer, page);
    if (fclose(buffer) != 0)
        bs_raise_out_of_memory();
    (void)fwrite(text, 1, length, out);
    free(text);
}
