// Keeps users' text from steering a terminal.
#pragma once

// Overwrites each C0 and C1 control character with question marks, byte for byte.
static inline void bs_mask_controls(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7F)
            *at = '?';
        else if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F)
            at[0] = at[1] = '?';
    }
}
