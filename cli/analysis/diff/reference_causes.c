// Charges the symbols that came from archives, or left with them, to the references that brought
// them in.
#include "analysis/diff/causes.h"

#include "analysis/reference_chains.h"
#include "analysis/symbol_names.h"
#include "util/array.h"
#include "util/path.h"
#include "util/quantities.h"

struct charge {
    bs_string_id name;
    bs_string_id archive;
    bool has_other_archive;
    bool is_gain;
    int64_t bytes;
    int64_t symbol_count;
    struct bs_source_location location;
};

struct ledger {
    struct charge *charges;
    struct bs_hash_map indexes;
};

static uint64_t get_name_key(const struct bs_symbol *symbol) {
    return bs_pointer_key(bs_strip_clone_suffix(symbol->name));
}

static bool *mark_exclusive_members(const struct bs_image *image, const struct bs_image *other) {
    struct bs_hash_map names = {};
    bs_each (symbol, other->symbols)
        bs_map_add(&names, get_name_key(symbol));
    bool *is_exclusive = bs_allocate(arrlenu(image->symbols), sizeof *is_exclusive);
    bs_each (symbol, image->symbols) {
        const struct bs_input *input = bs_get_symbol_input(image, symbol);
        is_exclusive[symbol - image->symbols] =
            input && input->member && bs_map_find(&names, get_name_key(symbol)) < 0;
    }
    bs_map_free(&names);
    return is_exclusive;
}

// The first of the symbols on its chain that only this image has, and that are on its side of the
// border between the user's code and the toolchain's. `heads` remembers the answers.
static const struct bs_symbol *find_head(const struct bs_image *image, const bool *is_exclusive,
                                         const struct bs_symbol **heads,
                                         const struct bs_symbol *symbol) {
    BS_AUTO_ARRAY ptrdiff_t *path = nullptr;
    const struct bs_symbol *head = symbol;
    while (!heads[head - image->symbols]) {
        heads[head - image->symbols] = head;
        arrput(path, head - image->symbols);
        const struct bs_symbol *referrer = bs_get_referrer(image, head);
        if (referrer && is_exclusive[referrer - image->symbols] &&
            bs_is_own_symbol(image, referrer) == bs_is_own_symbol(image, head))
            head = referrer;
    }
    head = heads[head - image->symbols];
    bs_each (index, path)
        heads[*index] = head;
    return head;
}

static bs_string_id describe_reference(const struct bs_report *report, const struct bs_image *image,
                                       const struct bs_symbol *head, bool is_gain) {
    const struct bs_symbol *referrer = bs_get_referrer(image, head);
    const bs_string_id line = bs_format_reference_location(bs_get_retention(image, head));
    const bs_string_id owner =
        line ? line : bs_get_symbol_owner(report, (struct bs_symbol_use){image, referrer});
    const bool is_direct = bs_get_retention(image, head)->keeper == BS_KEPT_BY_REFERENCE;
    return bs_format("%s (%s) %s %s %s", bs_get_qualified_name(referrer->name),
                     owner ? bs_path_get_file_name(owner) : "?", is_gain ? "now" : "no longer",
                     is_direct ? "uses" : "keeps", bs_get_qualified_name(head->name));
}

static void charge_symbols(struct ledger *ledger, const struct bs_scope *scope,
                           const struct bs_image *other, bool is_gain) {
    const struct bs_image *image = scope->image;
    if (!bs_has_references(image))
        return;
    bool *is_exclusive = mark_exclusive_members(image, other);
    const struct bs_symbol **heads =
        (const struct bs_symbol **)bs_allocate(arrlenu(image->symbols), sizeof *heads);
    bs_each (symbol, image->symbols) {
        const bool is_charged = is_exclusive[symbol - image->symbols] && symbol->bytes &&
                                bs_get_symbol_section(image, symbol)->bytes;
        const struct bs_symbol *head =
            is_charged ? find_head(image, is_exclusive, heads, symbol) : nullptr;
        if (!head || !bs_get_referrer(image, head))
            continue;
        const bs_string_id name = describe_reference(scope->report, image, head, is_gain);
        const bs_string_id archive =
            bs_intern(bs_path_get_file_name(bs_get_symbol_input(image, symbol)->path));
        struct charge *charge =
            bs_get_or_append(ledger->charges, &ledger->indexes, bs_pointer_key(name), name, archive,
                             .is_gain = is_gain);
        charge->has_other_archive |= charge->archive != archive;
        charge->archive = symbol == head ? archive : charge->archive;
        const struct bs_retention *retention = bs_get_retention(image, head);
        if (is_gain && retention->file)
            charge->location = (struct bs_source_location){retention->file, retention->line};
        else if (is_gain)
            charge->location = (struct bs_source_location){
                bs_get_symbol_owner(scope->report,
                                    (struct bs_symbol_use){image, bs_get_referrer(image, head)}),
                .identifier = head->name};
        charge->bytes += symbol->bytes;
        charge->symbol_count++;
    }
    free((void *)heads);
    free(is_exclusive);
}

struct bs_cause *bs_find_reference_causes(const struct bs_subject *subjects,
                                          ptrdiff_t subject_count) {
    struct ledger ledger = {};
    for (const struct bs_subject *subject = subjects; subject != subjects + subject_count;
         subject++) {
        if (!subject->image || !subject->before || !subject->after ||
            subject->before->image->stripped || subject->after->image->stripped)
            continue;
        charge_symbols(&ledger, subject->after, subject->before->image, true);
        charge_symbols(&ledger, subject->before, subject->after->image, false);
    }
    struct bs_cause *causes = nullptr;
    bs_each (charge, ledger.charges) {
        struct bs_cause cause = {
            charge->name,
            bs_format("%s %s from %s%s", charge->is_gain ? "brings" : "brought",
                      bs_format_count(charge->symbol_count, "symbol"), charge->archive,
                      charge->has_other_archive ? " and others" : ""),
            .location = charge->location};
        bs_add_sample(&cause.before, charge->is_gain ? 0 : (double)charge->bytes);
        bs_add_sample(&cause.after, charge->is_gain ? (double)charge->bytes : 0);
        arrput(causes, cause);
    }
    arrfree(ledger.charges);
    bs_map_free(&ledger.indexes);
    bs_rank_causes(causes);
    return causes;
}
