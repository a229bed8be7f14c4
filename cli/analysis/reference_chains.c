#include "analysis/reference_chains.h"

#include "analysis/image_parts.h"
#include "util/array.h"

bool bs_is_own_symbol(const struct bs_image *image, const struct bs_symbol *symbol) {
    const struct bs_input *input = bs_get_symbol_input(image, symbol);
    return input && input->origin != BS_TOOLCHAIN;
}

const struct bs_symbol *bs_get_referrer(const struct bs_image *image,
                                        const struct bs_symbol *symbol) {
    const struct bs_retention *retention = bs_get_retention(image, symbol);
    return retention && retention->referrer.index >= 0 ? &image->symbols[retention->referrer.index]
                                                       : nullptr;
}

// The bound on its length ends a cycle in a damaged report.
const struct bs_symbol **bs_trace_reference_chain(struct bs_symbol_use use) {
    const bool is_own = bs_is_own_symbol(use.image, use.symbol);
    BS_AUTO_ARRAY const struct bs_symbol **reversed = nullptr;
    for (const struct bs_symbol *symbol = use.symbol;
         symbol && arrlen(reversed) < arrlen(use.image->symbols);
         symbol = bs_get_referrer(use.image, symbol)) {
        arrput(reversed, symbol);
        if (bs_is_own_symbol(use.image, symbol) != is_own)
            break;
    }
    const struct bs_symbol **chain = nullptr;
    while (arrlen(reversed))
        arrput(chain, arrpop(reversed));
    return chain;
}

bs_string_id bs_format_reference_location(const struct bs_retention *retention) {
    return retention && retention->file ? bs_format("%s:%d", retention->file, retention->line)
                                        : nullptr;
}

bs_string_id bs_get_symbol_owner(const struct bs_report *report, struct bs_symbol_use use) {
    const struct bs_input *input = bs_get_symbol_input(use.image, use.symbol);
    const struct bs_unit *unit = bs_get_owning_unit(report, input);
    return unit ? unit->source : input ? bs_get_input_name(input) : nullptr;
}
