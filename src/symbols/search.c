#include "search.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <zlib.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"

#define SYSTEM_DEBUG "/usr/lib/debug"

enum { MAX_ID_DIGITS = 200 };

PRINTF_LIKE(2, 3) static void add(struct intern *paths, const char *format, ...)
{
    struct buffer path = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&path, format, arguments);
    va_end(arguments);
    size_t length = 0;
    for (size_t i = 0; i < path.length; i++)
        if (path.bytes[i] != '/' || !length || path.bytes[length - 1] != '/')
            path.bytes[length++] = path.bytes[i];
    intern_add(paths, path.bytes, length);
    buffer_free(&path);
}

bool search_is_file(const char *file)
{
    const char *name = path_base(file);
    return *name && *name != '[' && !text_starts(name, "linux-vdso") && !text_starts(file, "//anon") &&
           !text_starts(file, "/dev/dri/") && !text_starts(file, "/memfd:") &&
           !text_starts(file, "/anon_hugepage");
}

bool search_can_use_id(const char *build_id)
{
    const size_t digits = strspn(build_id, "0123456789abcdefABCDEF");
    return digits > 2 && digits <= MAX_ID_DIGITS && !build_id[digits];
}

static void add_entries(struct intern *paths, const char *directory, const char *id)
{
    struct buffer path = {0};
    path_join(&path, directory, id);
    struct dirent **entries = NULL;
    const int count = scandir(path.bytes, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        add(paths, "%s/%s", path.bytes, entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    buffer_free(&path);
}

/* In pprof's order. `file` and `id` may be empty. */
static void add_under(struct intern *paths, const char *directory, const char *file, const char *id)
{
    const char *name = path_base(file);
    const int folder = (int)(name - file);
    if (*id) {
        add(paths, "%s/%s/%s", directory, id, name);
        add_entries(paths, directory, id);
        add(paths, "%s/%s/%s", directory, file, id);
        add(paths, "%s/%.2s/%s.debug", directory, id, id + 2);
        add(paths, "%s/.build-id/%.2s/%s.debug", directory, id, id + 2);
    }
    if (*file) {
        add(paths, "%s/%s", directory, name);
        add(paths, "%s/%s", directory, file);
        add(paths, "%s/%s.debug", directory, file);
        add(paths, "%s/%.*s/.debug/%s.debug", directory, folder, file, name);
        add(paths, "%s" SYSTEM_DEBUG "/%s.debug", directory, file);
    }
}

static void add_by_id(struct intern *paths, const char *home, const char *id)
{
    static const char *const in_perf_cache[] = {"/elf", "/vdso", "/debug", ""};
    add(paths, SYSTEM_DEBUG "/.build-id/%.2s/%s", id, id + 2);
    add(paths, SYSTEM_DEBUG "/.build-id/%.2s/%s.debug", id, id + 2);
    for (size_t i = 0; home && i < COUNT_OF(in_perf_cache); i++)
        add(paths, "%s/.debug/.build-id/%.2s/%s%s", home, id, id + 2, in_perf_cache[i]);
}

static void set_file_name(struct buffer *out, const char *file)
{
    static const char deleted[] = " (deleted)";
    buffer_add(out, search_is_file(file) ? file : "");
    if (text_ends(buffer_text(out), deleted))
        buffer_cut(out, out->length - strlen(deleted));
}

size_t search_list(const struct search *search, const char *file, const char *build_id, struct intern *paths)
{
    char id[MAX_ID_DIGITS + 1] = {0};
    for (size_t i = 0, digits = search_can_use_id(build_id) ? strlen(build_id) : 0; i < digits; i++)
        id[i] = (char)tolower((unsigned char)build_id[i]);
    struct buffer name = {0}, directory = {0};
    set_file_name(&name, text_starts(file, "[kernel.kallsyms]") ? "vmlinux" : file);
    for (const char *list = search->binary_path; text_next_item(&list, ':', &directory);)
        add_under(paths, directory.bytes, buffer_text(&name), id);
    const size_t chosen = intern_count(paths);
    if (name.length)
        intern_add_text(paths, name.bytes);
    for (uint32_t i = 0; name.length && i < intern_count(&search->beside); i++)
        add(paths, "%s/%s", intern_text(&search->beside, i), path_base(name.bytes));
    if (*id)
        add_by_id(paths, search->home, id);
    buffer_free(&directory);
    buffer_free(&name);
    return chosen;
}

void search_describe(const struct search *search, const char *file, const char *build_id, struct buffer *out)
{
    struct buffer places = {0};
    if (search_is_file(file))
        buffer_format(&places, "at %s%s", file, intern_count(&search->beside) ? ", beside the profile" : "");
    if (*search->binary_path)
        buffer_format(&places, "%sin %s", places.length ? ", " : "", search->binary_path);
    if (search_can_use_id(build_id)) {
        buffer_format(&places, "%sby build id %s in " SYSTEM_DEBUG " and ~/.debug", places.length ? ", " : "",
                      build_id);
        if (fetcher_is_wanted())
            buffer_add(&places, fetcher_is_missing(search->fetcher)
                                    ? " (DEBUGINFOD_URLS is set, but libdebuginfod is not installed)"
                                    : ", on the debuginfod servers");
    }
    if (places.length)
        buffer_format(out, "ptui looked %s. ", places.bytes);
    buffer_free(&places);
}

static void add_linked(const struct search *search, const struct binary_facts *facts, struct intern *paths)
{
    const char *link = path_base(facts->debug_link);
    char *real = realpath(facts->path, NULL);
    const char *const spellings[] = {facts->path, real ? real : facts->path};
    struct buffer directory = {0};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        path_directory(&directory, spellings[i]);
        add(paths, "%s/%s", directory.bytes, link);
        add(paths, "%s/.debug/%s", directory.bytes, link);
        add(paths, SYSTEM_DEBUG "/%s/%s", directory.bytes, link);
    }
    for (const char *list = search->binary_path; text_next_item(&list, ':', &directory);)
        add(paths, "%s/%s", directory.bytes, link);
    for (uint32_t i = 0; i < intern_count(&search->beside); i++)
        add(paths, "%s/%s", intern_text(&search->beside, i), link);
    buffer_free(&directory);
    free(real);
}

static bool has_checksum(const char *path, uint32_t expected)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    uLong sum = crc32(0, NULL, 0);
    uint8_t piece[16384];
    for (size_t got = sizeof piece; got == sizeof piece;) {
        got = fread(piece, 1, sizeof piece, file);
        sum = crc32(sum, piece, (uInt)got);
    }
    fclose(file);
    return sum == expected;
}

/* Returns the file if it belongs to the binary and tells more. A linked file that does not is remarked on. */
static struct binary *open_debug_file(const struct binary_facts *own, const char *path, bool is_linked,
                                      struct buffer *remark)
{
    if (!path || text_equal(path, own->path) || binary_form_of(path) != BINARY_ELF)
        return NULL;
    struct error error;
    struct binary *debug = binary_open(path, &error);
    if (!debug) {
        if (!remark->length)
            buffer_format(remark, "The debug file %s is not used: %s. ", path, error.message);
        return NULL;
    }
    const struct binary_facts *facts = binary_facts(debug);
    const bool belongs = *own->build_id && *facts->build_id
                             ? text_equal(own->build_id, facts->build_id)
                             : is_linked && has_checksum(path, own->debug_link_crc);
    if (belongs && (facts->has_lines || facts->debug_fault || (facts->has_all_names && !own->has_all_names)))
        return debug;
    if (!belongs && is_linked && !remark->length)
        buffer_format(remark, "The debug file %s is not used: it is from another build. ", path);
    binary_free(debug);
    return NULL;
}

/* Keeps the better of two debug files, either of which may be NULL. True once there is no need to go on. */
static bool keep_better(struct binary **best, struct binary *offered)
{
    if (offered && (!*best || binary_facts(offered)->has_lines))
        SWAP(struct binary *, *best, offered);
    if (offered)
        binary_free(offered);
    return *best && binary_facts(*best)->has_lines;
}

/* As a distribution's debug files are, whose names mean nothing to the user. */
static bool is_named_by_id(const struct binary_facts *facts)
{
    return search_can_use_id(facts->build_id) && text_starts(facts->debug_link, facts->build_id + 2);
}

void search_debug_file(struct search *search, struct binary *binary, const char *file, struct buffer *account)
{
    const struct binary_facts *facts = binary_facts(binary);
    struct intern paths = {0};
    struct buffer remark = {0};
    if (*facts->debug_link)
        add_linked(search, facts, &paths);
    const uint32_t linked = intern_count(&paths);
    if (*facts->build_id) {
        add(&paths, "%s.debug", facts->path);
        search_list(search, file, facts->build_id, &paths);
    }
    struct binary *best = NULL;
    bool is_done = false;
    for (uint32_t i = 0; i < intern_count(&paths) && !is_done; i++)
        is_done = keep_better(&best, open_debug_file(facts, intern_text(&paths, i), i < linked, &remark));
    if (!is_done)
        keep_better(&best,
                    open_debug_file(facts, search_fetch(search, facts->build_id, true), false, &remark));
    if (best) {
        buffer_format(account, "Its debug file is %s. ", binary_facts(best)->path);
        binary_attach_debug(binary, best);
    } else if (!remark.length && *facts->debug_link && !facts->has_all_names && !is_named_by_id(facts)) {
        buffer_format(account, "Its debug file, %s, was not found. ", facts->debug_link);
    } else {
        buffer_add(account, buffer_text(&remark));
    }
    buffer_free(&remark);
    intern_free(&paths);
}
