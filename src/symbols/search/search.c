#include "search.h"

#include <ctype.h>
#include <dirent.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "symbols/match/bias.h"
#include "symbols/object/build_id.h"

void search_add(struct intern *paths, const char *format, ...)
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

static void add_entries(struct intern *paths, const char *directory, const char *id)
{
    struct buffer path = {0};
    path_join(&path, directory, id);
    struct dirent **entries = NULL;
    const int count = scandir(path.bytes, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        search_add(paths, "%s/%s", path.bytes, entries[i]->d_name);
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
        search_add(paths, "%s/%s/%s", directory, id, name);
        add_entries(paths, directory, id);
        search_add(paths, "%s/%s/%s", directory, file, id);
        search_add(paths, "%s/%.2s/%s.debug", directory, id, id + 2);
        search_add(paths, "%s/.build-id/%.2s/%s.debug", directory, id, id + 2);
    }
    if (*file) {
        search_add(paths, "%s/%s", directory, name);
        search_add(paths, "%s/%s", directory, file);
        search_add(paths, "%s/%s.debug", directory, file);
        search_add(paths, "%s/%.*s/.debug/%s.debug", directory, folder, file, name);
        search_add(paths, "%s" SYSTEM_DEBUG "/%s.debug", directory, file);
    }
}

static void add_by_id(struct intern *paths, const char *home, const char *id)
{
    static const char *const in_perf_cache[] = {"/elf", "/vdso", "/debug", ""};
    search_add(paths, SYSTEM_DEBUG "/.build-id/%.2s/%s", id, id + 2);
    search_add(paths, SYSTEM_DEBUG "/.build-id/%.2s/%s.debug", id, id + 2);
    for (size_t i = 0; home && i < COUNT_OF(in_perf_cache); i++)
        search_add(paths, "%s/.debug/.build-id/%.2s/%s%s", home, id, id + 2, in_perf_cache[i]);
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
    char id[BUILD_ID_MAX_DIGITS + 1] = {0};
    for (size_t i = 0, digits = build_id_is_hex(build_id) ? strlen(build_id) : 0; i < digits; i++)
        id[i] = (char)tolower((unsigned char)build_id[i]);
    struct buffer name = {0}, directory = {0};
    set_file_name(&name, text_starts(file, KERNEL_FILE) ? "vmlinux" : file);
    for (const char *list = search->binary_path; text_next_item(&list, ':', &directory);)
        add_under(paths, directory.bytes, buffer_text(&name), id);
    const size_t chosen = intern_count(paths);
    if (name.length)
        intern_add_text(paths, name.bytes);
    for (uint32_t i = 0; name.length && i < intern_count(&search->beside); i++)
        search_add(paths, "%s/%s", intern_text(&search->beside, i), path_base(name.bytes));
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
    if (build_id_is_hex(build_id)) {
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
