// Works out what this compile makes. cc1 only writes assembly, and ends before the object exists.
#include <sys/mman.h>
#include <sys/sendfile.h>

#include "adapter.h"

extern "C" {
#include "driver.h"
#include "recorder/publish.h"
#include "recorder/remote_compile.h"
}

namespace {

const char *product_name;

// Under -pipe. While we hold the pipe open, the assembler cannot end before the record is written.
int assembler_pipe = -1;
int captured_assembly = -1;
bs_string_id appendix;

bool writes_to_pipe() {
    return asm_file_name && strcmp(asm_file_name, "-") == 0;
}

bs_role name_product() {
    bs_role role = BS_ROLE_OBJECT;
    const bs_driver driver = bs_read_driver();
    const char *stem = bs_try_intern_path(aux_base_name ? aux_base_name : "a");
    if (in_lto_p) {
        role = BS_ROLE_LINK_TIME;
        product_name = stem;
    } else if (is_c_family() && pch_file) {
        role = BS_ROLE_PRECOMPILED;
        product_name = bs_try_intern_path(pch_file);
    } else if (driver.stops_at_assembly) {
        role = BS_ROLE_ASSEMBLY;
        product_name = asm_file_name ? bs_try_intern_path(asm_file_name) : "-";
    } else {
        role = flag_generate_lto ? BS_ROLE_LTO_OBJECT : BS_ROLE_OBJECT;
        product_name = driver.stops_at_object && driver.output ? bs_try_intern_path(driver.output)
                                                               : bs_try_format("%s.o", stem);
    }
    return role;
}

// The preview needs the assembly too, so it is collected in memory and passed on at the end.
// The lines that GCC has written so far are still in its buffer, and follow.
void capture_assembly() {
    if (bs_file_size_is_limited()) {
        bs_disable_recording("cannot keep a copy of the assembly under this limit on file sizes");
        return;
    }
    const int memory = memfd_create("assembly", MFD_CLOEXEC);
    if (memory < 0 || dup2(memory, STDOUT_FILENO) < 0)
        bs_disable_recording("cannot keep a copy of the assembly: %s", xstrerror(errno));
    else
        captured_assembly = memory;
}

bs_string_id get_descriptor_path(int descriptor) {
    return bs_try_format("/proc/%d/fd/%d", getpid(), descriptor);
}

// Without /proc the pipe has no name. What is written to this file follows the assembly into it.
bs_string_id open_appendix() {
    char path[] = "/tmp/buildstats-XXXXXX";
    captured_assembly = mkostemp(path, O_CLOEXEC);
    if (captured_assembly < 0)
        bs_disable_recording("cannot create a file in /tmp: %s", xstrerror(errno));
    return appendix = bs_try_intern(path);
}

bs_string_id name_pipe() {
    return bs_is_remote_compile() ? open_appendix() : get_descriptor_path(assembler_pipe);
}

} // namespace

bool plan_output(const bs_settings *settings) {
    if (flag_syntax_only)
        return false;
    bs_unit *unit = bs_recorder_get_unit(recorder);
    const bs_role role = unit->role = name_product();
    // Assembly that holds only IR is neither code nor an object to link.
    if ((role == BS_ROLE_ASSEMBLY && flag_generate_lto) ||
        !bs_should_record(main_input_filename ? main_input_filename : "", product_name))
        return false;
    if (writes_to_pipe()) {
        assembler_pipe = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (assembler_pipe >= 0 && bs_settings_request_sizes(settings) && role == BS_ROLE_OBJECT &&
            !bs_is_remote_compile())
            capture_assembly();
    }
    return true;
}

void publish_record(const bs_settings *settings, bs_unit unit) {
    const bs_role role = unit.role;
    unit.source = in_lto_p ? bs_try_intern(product_name) : bs_try_intern_path(main_input_filename);
    bs_product product = {};
    product.name = product_name;
    if (role == BS_ROLE_OBJECT || role == BS_ROLE_LTO_OBJECT)
        product.assembly = writes_to_pipe() ? name_pipe() : bs_try_intern_path(asm_file_name);
    if (captured_assembly >= 0 && !appendix)
        product.assembly_text = get_descriptor_path(captured_assembly);
    if (role == BS_ROLE_OBJECT || role == BS_ROLE_ASSEMBLY) {
        product.preview = bs_assemble_preview;
        product.preview_input = writes_to_pipe() ? get_descriptor_path(captured_assembly)
                                                 : bs_try_intern_path(asm_file_name);
    }
    bs_publish_unit(settings, unit, &product);
}

void release_output() {
    if (captured_assembly < 0)
        return;
    if (appendix)
        unlink(appendix);
    off_t sent = 0;
    while (TEMP_FAILURE_RETRY(sendfile(assembler_pipe, captured_assembly, &sent, INT_MAX)) > 0) {
    }
}
