#include "binutils/link_files.h"

#include "binutils/link_script.h"
#include "binutils/path_cache.h"
#include "elf/archive.h"
#include "util/array.h"
#include "util/file.h"
#include "util/path.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct file_header {
    enum bs_link_file_kind kind;
    uint32_t target; // the class, byte order and machine of an ELF file, or 0
};

static struct file_header read_file_header(const char *path) {
    unsigned char bytes[offsetof(Elf32_Ehdr, e_version)] = {};
    struct stat status;
    // Opening a named pipe would disturb its writer.
    const int file =
        stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return (struct file_header){BS_FILE_MISSING};
    const ssize_t length = read(file, bytes, sizeof bytes);
    close(file);
    if (length > 0 && bs_has_archive_magic((const char *)bytes, (size_t)length))
        return (struct file_header){BS_FILE_ARCHIVE};
    if (memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return (struct file_header){memcmp(bytes, "BC\xC0\xDE", 4) == 0 ? BS_FILE_OBJECT
                                                                        : BS_FILE_OTHER};
    const unsigned char *type = bytes + offsetof(Elf32_Ehdr, e_type);
    const unsigned char *machine = bytes + offsetof(Elf32_Ehdr, e_machine);
    const unsigned char target[] = {bytes[EI_CLASS], bytes[EI_DATA], machine[0], machine[1]};
    // In either byte order, one byte of the type is 0.
    struct file_header header = {type[0] + type[1] == ET_REL ? BS_FILE_OBJECT
                                                             : BS_FILE_SHARED_LIBRARY};
    memcpy(&header.target, target, sizeof target);
    return header;
}

enum bs_link_file_kind bs_get_link_file_kind(const char *path) {
    return read_file_header(path).kind;
}

const char *bs_find_first_object(const struct bs_link_command *command) {
    bs_each (operand, command->operands)
        if (operand->kind == BS_OPERAND_FILE && !operand->mode.is_binary &&
            bs_get_link_file_kind(operand->name) == BS_FILE_OBJECT)
            return operand->name;
    return nullptr;
}

struct file_finder {
    struct bs_link_command *command;
    struct bs_error *error;
    uint32_t target;
    struct bs_path_cache paths;
    struct bs_link_file *files;
    int script_count;
    // A driver names its runtime libraries several times.
    struct bs_hash_map search_indexes; // into search_results
    const char **search_results;       // an array
};

// An archive's target is that of its first ELF member.
static bool is_compatible_archive(const struct file_finder *finder, const char *path) {
    struct bs_archive archive;
    (void)bs_open_archive_start(bs_escape_path(path), 1, &archive, finder->error);
    struct bs_elf member =
        archive.members ? bs_open_archive_member(&archive, 0) : (struct bs_elf){};
    size_t length = 0;
    const char *bytes =
        elf_kind(member.handle) == ELF_K_ELF ? elf_rawfile(member.handle, &length) : nullptr;
    const size_t machine = offsetof(Elf32_Ehdr, e_machine);
    const bool is_compatible = !bytes || memcmp((char[]){bytes[EI_CLASS], bytes[EI_DATA],
                                                         bytes[machine], bytes[machine + 1]},
                                                &finder->target, sizeof finder->target) == 0;
    bs_close_elf(member);
    bs_close_archive(&archive);
    return is_compatible;
}

static bool is_compatible_file(const struct file_finder *finder, const char *path) {
    const struct file_header header = read_file_header(path);
    if (header.kind == BS_FILE_ARCHIVE)
        return is_compatible_archive(finder, path);
    return header.kind != BS_FILE_MISSING && (!header.target || header.target == finder->target);
}

static const char *join_path(const char *prefix, const char *separator, const char *name) {
    return bs_unescape_string(
        bs_format("%s%s%s", bs_escape_path(prefix), separator, bs_escape_path(name)));
}

static const char *apply_sysroot(const struct bs_link_command *command, const char *path) {
    const size_t prefix_length = *path == '=' ? 1 : bs_starts_with(path, "$SYSROOT") ? 8 : 0;
    return prefix_length
               ? join_path(command->sysroot ? command->sysroot : "", "", path + prefix_length)
               : path;
}

// Tries both names in each directory before the next. `second_name` may be null.
static const char *search_each_directory(const struct file_finder *finder, const char *first_name,
                                         const char *second_name) {
    bs_each (directory, finder->command->library_directories) {
        const char *names[] = {first_name, second_name, nullptr};
        for (const char **name = names; *name; name++) {
            const char *path = join_path(apply_sysroot(finder->command, *directory), "/", *name);
            if (is_compatible_file(finder, path))
                return path;
        }
    }
    return nullptr;
}

// A script can only append directories, so a file that was found once stays the first match.
static const char *search_directories(struct file_finder *finder, const char *first_name,
                                      const char *second_name) {
    const uint64_t key = bs_combine_keys(bs_pointer_key(bs_escape_path(first_name)),
                                         bs_pointer_key(bs_escape_path(second_name)));
    const ptrdiff_t index = bs_map_find(&finder->search_indexes, key);
    if (index >= 0)
        return finder->search_results[index];
    const char *path = search_each_directory(finder, first_name, second_name);
    if (path) {
        bs_map_set(&finder->search_indexes, key, arrlen(finder->search_results));
        arrput(finder->search_results, path);
    }
    return path;
}

static const char *find_library(struct file_finder *finder, const char *name,
                                struct bs_link_mode mode) {
    const char *archive = join_path("lib", name, ".a");
    const char *path = *name == ':' ? search_directories(finder, name + 1, nullptr)
                       : mode.is_static || finder->command->is_relocatable
                           ? search_directories(finder, archive, nullptr)
                           : search_directories(finder, join_path("lib", name, ".so"), archive);
    if (!path)
        bs_set_error(finder->error, "the library -l%s is in no directory of the command line",
                     name);
    return path;
}

// `script` is the file that names it, or null for the command line.
static const char *find_named_file(struct file_finder *finder, const char *name,
                                   bs_string_id script) {
    const char *sysroot = finder->command->sysroot;
    const char *path = apply_sysroot(finder->command, name);
    const char *preferred = nullptr;
    if (script && *name != '/')
        preferred = join_path(bs_unescape_string(bs_path_get_directory(script)), "/", path);
    else if (script && sysroot &&
             bs_path_get_relative(bs_resolve_directory(bs_escape_path(sysroot)), script) != script)
        preferred = join_path(sysroot, "", path);
    if (preferred && bs_is_file(bs_escape_path(preferred)))
        return preferred;
    path = bs_is_file(bs_escape_path(path)) ? path : search_directories(finder, path, nullptr);
    if (!path)
        bs_set_error(finder->error, "the input %s was not found", name);
    return path;
}

static void add_group_boundary(struct file_finder *finder, bool is_start) {
    arrput(finder->files,
           (struct bs_link_file){is_start ? BS_FILE_GROUP_START : BS_FILE_GROUP_END});
}

static void add_file(struct file_finder *finder, const char *path, struct bs_link_mode mode);

static void apply_script_item(struct file_finder *finder, const struct bs_script_item *item,
                              bs_string_id script, struct bs_link_mode mode) {
    struct bs_link_command *command = finder->command;
    switch (item->kind) {
    case BS_SCRIPT_AS_NEEDED_INPUT:
        mode.is_as_needed = true;
        [[fallthrough]];
    case BS_SCRIPT_INPUT:
    case BS_SCRIPT_INCLUDE:
        add_file(finder,
                 bs_starts_with(item->text, "-l") ? find_library(finder, item->text + 2, mode)
                                                  : find_named_file(finder, item->text, script),
                 mode);
        break;
    case BS_SCRIPT_GROUP_START:
    case BS_SCRIPT_GROUP_END:
        add_group_boundary(finder, item->kind == BS_SCRIPT_GROUP_START);
        break;
    case BS_SCRIPT_SEARCH_DIRECTORY:
        arrput(command->library_directories, item->text);
        break;
    case BS_SCRIPT_ENTRY:
        command->entry_symbol = command->entry_symbol ? command->entry_symbol : item->text;
        break;
    case BS_SCRIPT_EXTERN:
        arrput(command->undefined_symbols, item->text);
        break;
    case BS_SCRIPT_SECTION_SOURCE:
        // Only bfd loads such a file.
        if (command->linker == BS_TOOL_BFD && bs_get_link_file_kind(item->text) == BS_FILE_OBJECT)
            add_file(finder, item->text, mode);
        break;
    }
}

static void add_file(struct file_finder *finder, const char *path, struct bs_link_mode mode) {
    enum { MAX_SCRIPT_COUNT = 1000, MAX_SCRIPT_BYTES = 1U << 26U };
    const enum bs_link_file_kind kind =
        bs_has_error(finder->error) ? BS_FILE_MISSING : bs_get_link_file_kind(path);
    if (kind == BS_FILE_MISSING)
        return;
    const bs_string_id absolute_path = bs_resolve_cached_path(&finder->paths, bs_escape_path(path));
    if (kind != BS_FILE_OTHER) {
        arrput(finder->files, ((struct bs_link_file){kind, mode, absolute_path}));
        return;
    }
    if (++finder->script_count > MAX_SCRIPT_COUNT) {
        bs_set_error(finder->error, "%s: the link reads more than the limit of %d scripts",
                     absolute_path, MAX_SCRIPT_COUNT);
        return;
    }
    size_t length = 0;
    char *text = bs_read_file(absolute_path, MAX_SCRIPT_BYTES, &length, finder->error);
    struct bs_script_item *items = text ? bs_parse_link_script(text) : nullptr;
    free(text);
    bs_each (item, items)
        apply_script_item(finder, item, absolute_path, mode);
    arrfree(items);
}

struct bs_link_file *bs_find_link_files(struct bs_link_command *command, bs_string_id image,
                                        struct bs_error *error) {
    const char *sample = image ? bs_unescape_string(image) : bs_find_first_object(command);
    struct file_finder finder = {command, error, sample ? read_file_header(sample).target : 0};
    if (!image && !finder.target) {
        bs_set_error(error, "the command line does not start with an ELF object");
        return nullptr;
    }
    bs_each (operand, command->operands) {
        if (operand->kind == BS_OPERAND_GROUP_START || operand->kind == BS_OPERAND_GROUP_END)
            add_group_boundary(&finder, operand->kind == BS_OPERAND_GROUP_START);
        else if (operand->kind == BS_OPERAND_LIBRARY)
            add_file(&finder, find_library(&finder, operand->name, operand->mode), operand->mode);
        else if (operand->kind == BS_OPERAND_SCRIPT)
            add_file(&finder, find_named_file(&finder, operand->name, nullptr), operand->mode);
        // The link succeeded, so a missing file is a device or the value of an unknown option.
        else if (!operand->mode.is_binary)
            add_file(&finder, apply_sysroot(command, operand->name), operand->mode);
    }
    bs_free_path_cache(&finder.paths);
    bs_map_free(&finder.search_indexes);
    arrfree(finder.search_results);
    return finder.files;
}
