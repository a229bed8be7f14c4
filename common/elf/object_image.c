#include "elf/object_image.h"

#include "elf/image.h"
#include "util/array.h"

bool bs_add_object_image(struct bs_report *report, bs_string_id file, struct bs_error *error) {
    const struct bs_unit *unit = report->units;
    struct bs_image image = bs_create_image();
    image.path = unit->object.path;
    image.input_matching = BS_MATCHED_BY_LINKER;
    if (!bs_measure_image(&image, file, &(struct bs_owners){}, error)) {
        bs_free_image(&image);
        return false;
    }
    arrput(image.inputs,
           ((struct bs_input){.path = unit->object.path, .digest = unit->object.digest}));
    bs_each (symbol, image.symbols)
        symbol->input.index = 0;
    arrput(report->images, image);
    return true;
}
