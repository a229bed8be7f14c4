#include "output/why/why_symbol.h"

#include "analysis/symbol_names.h"
#include "util/array.h"
#include "util/path.h"

static const char *const keeper_phrases[BS_KEEPER_COUNT] = {
    [BS_KEEPER_UNKNOWN] = "unknown",
    [BS_KEPT_BY_REFERENCE] = "the one above refers to it",
    [BS_KEPT_BY_SECTION] = "the one above keeps its section",
    [BS_KEPT_BY_OBJECT] = "the one above keeps its object",
    [BS_KEPT_AS_OPERAND] = "its object is linked whole",
    [BS_KEPT_AS_INITIALIZER] = "start-up code, or marked as retained",
    [BS_KEPT_AS_EXPORT] = "it is exported",
    [BS_KEPT_AS_ENTRY] = "it is the entry point",
    [BS_KEPT_BY_SCRIPT] = "a linker script or option keeps it",
    [BS_KEPT_FOR_LTO] = "loaded for a reference that LTO removed",
};

static struct bs_table build_chain_table(const struct bs_report *report, struct bs_symbol_use use) {
    enum { NAME, OWNER, KEEPER, REASON, LOCATION, BYTES, RETAINED };
    static const struct bs_column columns[] = {
        [NAME] = {"name", "symbol", BS_CELL_SYMBOL},
        [OWNER] = {"unit", "from", BS_CELL_TEXT},
        [KEEPER] = {"keeper", nullptr, BS_CELL_TEXT},
        [REASON] = {"reason", "kept because", BS_CELL_TEXT},
        [LOCATION] = {"location", "at", BS_CELL_TEXT},
        [BYTES] = {"bytes", "size", BS_CELL_BYTES},
        [RETAINED] = {"retained_bytes", "retained", BS_CELL_BYTES},
        {}};
    struct bs_table table = bs_create_table(columns);
    table.key = "chain";
    table.title = "The shortest chain to it";
    BS_AUTO_ARRAY const struct bs_symbol **chain = bs_trace_reference_chain(use);
    bs_each (symbol, chain) {
        const struct bs_retention *retention = bs_get_retention(use.image, *symbol);
        struct bs_cell *row = bs_table_add(&table, (*symbol)->name);
        const bs_string_id owner =
            bs_get_symbol_owner(report, (struct bs_symbol_use){use.image, *symbol});
        row[OWNER].text = owner && (*owner == '/' || !bs_is_own_symbol(use.image, *symbol))
                              ? bs_intern(bs_path_get_file_name(owner))
                              : owner;
        row[BYTES].number = (double)(*symbol)->bytes;
        row[RETAINED].number = bs_to_cell_number(retention->retained_bytes);
        if (symbol == chain && retention->referrer.index >= 0)
            continue;
        row[KEEPER].text = bs_keeper_names[retention->keeper];
        row[REASON].text = keeper_phrases[retention->keeper];
        row[LOCATION].text = bs_format_reference_location(retention);
    }
    return table;
}

static bool is_brought_from_outside(const struct bs_image *image, const struct bs_symbol *symbol) {
    const struct bs_symbol *referrer = bs_get_referrer(image, symbol);
    return bs_get_retention(image, symbol)->keeper != BS_KEEPER_UNKNOWN &&
           (!referrer || referrer->input.index != symbol->input.index);
}

// The member's symbol with the shortest chain, or null.
static const struct bs_symbol *find_member_entry(const struct bs_image *image,
                                                 const struct bs_input *member) {
    const struct bs_symbol *best = nullptr;
    ptrdiff_t best_length = PTRDIFF_MAX;
    bs_each (symbol, image->symbols) {
        if (bs_get_symbol_input(image, symbol) != member || !is_brought_from_outside(image, symbol))
            continue;
        BS_AUTO_ARRAY const struct bs_symbol **chain =
            bs_trace_reference_chain((struct bs_symbol_use){image, symbol});
        const ptrdiff_t length =
            arrlen(chain) + (bs_get_retention(image, symbol)->keeper == BS_KEPT_BY_REFERENCE
                                 ? 0
                                 : arrlen(image->symbols));
        if (length < best_length) {
            best = symbol;
            best_length = length;
        }
    }
    return best;
}

static void describe_retained_size(struct bs_page *page, const struct bs_why_subject *subject) {
    const struct bs_image *image = subject->use.image;
    const int64_t bytes = subject->member
                              ? subject->member->retained_bytes
                              : bs_get_retention(image, subject->use.symbol)->retained_bytes;
    if (bytes > 0)
        bs_page_add_line(
            page, false,
            "Retained: %s of code and initialized data would leave %s if nothing referred to it",
            bs_format_bytes((double)bytes), image->name);
    else if (bytes == 0)
        bs_page_add_line(
            page, false,
            "Retained: no code or initialized data would leave %s if nothing referred to it%s",
            image->name, image->collects_sections ? "" : ", without --gc-sections");
}

void bs_explain_symbol(struct bs_page *page, const struct bs_scope *scope,
                       const struct bs_why_subject *subject) {
    struct bs_symbol_use use = subject->use;
    if (subject->image_count > 1)
        bs_page_add_line(page, false, "It is in %s. This is about %s; --image selects another.",
                         bs_format_count(subject->image_count, "image"), use.image->name);
    describe_retained_size(page, subject);
    use.symbol = subject->member ? find_member_entry(use.image, subject->member) : use.symbol;
    if (use.symbol)
        arrput(page->tables, build_chain_table(scope->report, use));
    else
        bs_page_add_line(page, false,
                         "The linker loaded it, but none of its symbols is in the image.");
}
