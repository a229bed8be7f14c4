#include "elf/bitcode.h"

#include <endian.h>
#include <string.h>

bool bs_is_bitcode(struct bs_elf file) {
    size_t length = 0;
    const char *bytes = elf_rawfile(file.handle, &length);
    return bytes && length >= 4 && memcmp(bytes, "BC\xC0\xDE", 4) == 0;
}

// Each top-level block is a header word, a length in words, and that many words.
struct bs_cursor bs_find_bitcode_block(struct bs_elf file, unsigned block_id) {
    const uint32_t id_mask = 0x3FF;
    size_t file_length = 0;
    const uint8_t *bytes = (const uint8_t *)elf_rawfile(file.handle, &file_length);
    uint32_t header[2];
    for (size_t offset = 4, length = 0; offset + sizeof header <= file_length; offset += length) {
        memcpy(header, bytes + offset, sizeof header);
        offset += sizeof header;
        length = (size_t)le32toh(header[1]) * 4;
        if ((le32toh(header[0]) & id_mask) == BS_BITCODE_BLOCK_HEADER(block_id, 0U) &&
            length <= file_length - offset)
            return (struct bs_cursor){bytes + offset, bytes + offset + length, bytes, file.error};
    }
    return (struct bs_cursor){};
}
