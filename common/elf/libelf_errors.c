// Loading libelf.so and its libz costs a small compile as much as all of its recording, so the
// modules link libelf's archive. One member of that archive keeps the last error in storage that
// only a program may have. This file stands in for it, without its table of messages.
#include <libelf.h>
#include <stdio.h>

[[gnu::tls_model("initial-exec")]] static thread_local int last_error;

// NOLINTNEXTLINE(bugprone-reserved-identifier,misc-use-internal-linkage): libelf calls this name.
void __libelf_seterrno(int error) {
    last_error = error;
}

const char *elf_errmsg(int error) {
    [[gnu::tls_model("initial-exec")]] static thread_local char message[32];
    (void)snprintf(message, sizeof message, "error %d of libelf", error > 0 ? error : last_error);
    return message;
}
