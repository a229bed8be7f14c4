// Fuzzes the reading of images, objects and archives.
#include "analyze.h"
#include "binutils/link_symbols.h"
#include "elf/archive.h"
#include "elf/embedded.h"
#include "elf/image.h"
#include "elf/inputs.h"
#include "elf/static_library.h"
#include "references/references.h"

#include <sys/mman.h>
#include <unistd.h>

static void read_file(bs_string_id path) {
    struct bs_error error = {};
    struct bs_loaded_file *files = nullptr;
    struct bs_archive archive;
    if (bs_open_archive(path, &archive, &error)) {
        bs_each (member, archive.is_thin ? nullptr : archive.members)
            arrput(files, ((struct bs_loaded_file){path, member->name, BS_UNAVAILABLE}));
        struct bs_archive_symbol *index = bs_read_archive_index(&archive);
        arrfree(index);
        bs_close_archive(&archive);
        struct bs_image library = bs_create_image();
        library.path = path;
        if (!archive.is_thin)
            (void)bs_measure_static_library(&library, path, &error);
        bs_free_image(&library);
    }
    arrput(files, (struct bs_loaded_file){.path = path});
    struct bs_elf file = bs_elf_open(path, &error);
    struct bs_link_symbol *symbols = bs_read_link_symbols(file);
    arrfree(symbols);
    bs_read_embedded_records(file, &(size_t){});
    bs_close_elf(file);

    struct bs_report report = bs_create_report();
    arrput(report.images, bs_create_image());
    report.images->path = path;
    struct bs_owners owners = {};
    (void)bs_read_inputs(report.images, files, (struct bs_build_context){}, &owners, &error);
    arrfree(files);
    const bool is_measured = bs_measure_image(report.images, path, &owners, &error);
    bs_free_owners(&owners);
    // No executable is made of itself, so the input also stands for the objects of a failed link.
    struct bs_image failed = bs_create_image();
    failed.input_matching = BS_MATCHED_BY_LINKER;
    failed.collects_sections = true;
    bs_each (input, report.images->inputs) {
        arrput(failed.inputs, *input);
        arrlast(failed.inputs).origin = BS_TOOLCHAIN;
    }
    BS_AUTO_ARRAY const char **root_names = nullptr;
    arrput(root_names, "main");
    (void)bs_trace_failed_link(&failed, (struct bs_input_locations){}, root_names);
    bs_free_image(&failed);
    if (is_measured)
        analyze_report(report);
    else
        bs_free_report(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int file = memfd_create("input", 0);
    if (write(file, data, size) == (ssize_t)size)
        read_file(bs_format("/proc/self/fd/%d", file));
    close(file);
    return 0;
}
