#include "output/views/page.h"

#include "output/views/text_width.h"
#include "util/array.h"
#include "util/printable.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void bs_page_add_line(struct bs_page *page, bool warns, const char *format, ...) {
    char *text = nullptr;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    arrput(page->lines,
           ((struct bs_line){bs_intern(bs_check_allocation(length < 0 ? nullptr : text)), warns}));
    free(text);
}

void bs_free_page(struct bs_page *page) {
    bs_each (table, page->tables)
        bs_free_table(table);
    arrfree(page->tables);
    arrfree(page->lines);
}

bs_string_id bs_format_number(enum bs_cell_type type, double number) {
    switch (type) {
    case BS_CELL_BYTES:
        return bs_format_bytes(number);
    case BS_CELL_TIME:
        return bs_format_duration(number);
    case BS_CELL_RATIO:
        return bs_format("%.2f", number);
    case BS_CELL_WORK:
        return fabs(number) < 99.95 ? bs_format("%.1f", number)
                                    : bs_format_integer(llround(number));
    default:
        return bs_format_integer(llround(number));
    }
}

bs_string_id bs_make_printable(bs_string_id text) {
    char *copy = bs_check_allocation(strdup(text));
    bs_mask_controls(copy);
    const bs_string_id masked = bs_intern(copy);
    free(copy);
    return masked;
}

bs_string_id bs_format_cell(const struct bs_column *column, const struct bs_cell *cell) {
    if (cell->text)
        return bs_make_printable(bs_get_cell_text(column, cell));
    return isnan(cell->number) ? bs_intern("") : bs_format_number(column->type, cell->number);
}

bs_string_id *bs_format_column(const struct bs_table *table, int column, int width) {
    const struct bs_column *heading = &table->columns[column];
    const bool may_shorten = bs_is_text_column(heading) && !heading->is_verbatim;
    BS_AUTO_ARRAY bs_string_id *whole_texts = nullptr;
    bs_string_id *texts = nullptr;
    struct bs_hash_map first_rows = {};
    struct bs_hash_map ambiguous_texts = {};
    for (ptrdiff_t row = 0; row < bs_table_count_rows(table); row++) {
        const bs_string_id whole = bs_format_cell(heading, &bs_table_get_cell(table, row)[column]);
        arrput(whole_texts, whole);
        arrput(texts, may_shorten ? bs_shorten_text(whole, width) : whole);
        // Overloads and instances that read alike are told apart by their sizes well enough.
        if (whole_texts[bs_map_get_or_insert(&first_rows, bs_pointer_key(texts[row]), row)] !=
                whole &&
            strchr(whole, '/'))
            bs_map_add(&ambiguous_texts, bs_pointer_key(texts[row]));
    }
    bs_each (text, texts)
        if (bs_map_find(&ambiguous_texts, bs_pointer_key(*text)) >= 0)
            *text = whole_texts[text - texts];
    bs_map_free(&first_rows);
    bs_map_free(&ambiguous_texts);
    return texts;
}
