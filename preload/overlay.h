// Lets `optimize` compile edited sources under their own paths, without touching the originals.
#pragma once

// Call it before main. It does nothing unless BS_RUN_OVERLAY is set.
void bs_prepare_overlay(void);

// Makes a descriptor that was just opened for reading refer to its file's replacement, if that has
// one. Preserves errno.
void bs_apply_overlay(int descriptor, int open_flags);
