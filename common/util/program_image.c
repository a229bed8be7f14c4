#include "util/program_image.h"

#include <link.h>
#include <string.h>

enum { ABSENT = 1, PRESENT };

// The first object is the main program. String constants are in a read-only segment, or with
// -z noseparate-code in the executable one.
static int search_segments(struct dl_phdr_info *program, [[maybe_unused]] size_t size, void *text) {
    const unsigned segment_flags[] = {PF_R, PF_R | PF_X};
    for (int round = 0; round < 2; round++) {
        for (int i = program->dlpi_phnum - 1; i >= 0; i--) {
            const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
            const uintptr_t address = program->dlpi_addr + segment->p_vaddr;
            const void *start = (const void *)address; // NOLINT(performance-no-int-to-ptr)
            if (segment->p_type == PT_LOAD && segment->p_flags == segment_flags[round] &&
                memmem(start, segment->p_filesz, text, strlen(text)))
                return PRESENT;
        }
    }
    return ABSENT;
}

bool bs_program_contains(const char *text) {
    return dl_iterate_phdr(search_segments, (void *)text) == PRESENT;
}
