/* A binary goes by its base name, which pairs the two sides of a comparison wherever they were installed.
 * Only where one profile has several of that name do they get some of their paths, or their build ids. */
#include "binary_rows.h"

#include "members.h"
#include "ptui/base/idmap.h"
#include "ptui/base/path.h"

enum { SHOWN_ID_LENGTH = 8 };

/* One mapping of a file. Equal paths and equal ids are one pointer. */
struct entry {
    const char *path, *build_id;
    struct binary_row *row;
    size_t side;
    bool is_unread; /* its binary was sought in vain */
};

typedef VEC(struct entry) entry_vec;

static bool starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !text_starts(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

/* Returns the row of code that is in no program or library, or NULL. */
static const char *fixed_label(const char *path)
{
    static const char *const kernels[] = {"[kernel", "kernel.kallsyms", "vmlinux", "vmlinuz", NULL};
    static const char *const memory[] = {"//anon", "/dev/zero", "/anon_hugepage", "[anon", "[heap]",
                                         "[stack", NULL};
    const char *name = path_base(path);
    if (!*name || text_is_one_of(path, "[unknown] unknown ??"))
        return UNKNOWN_BINARY;
    if (starts_with_any(name, kernels))
        return "[kernel]";
    if ((text_starts(name, "perf-") && text_ends(name, ".map")) ||
        (text_starts(name, "jitted-") && text_ends(name, ".so")) || text_starts(path, "[JIT]"))
        return "[JIT code]";
    return starts_with_any(path, memory) ? "[anonymous memory]" : NULL;
}

static int by_end_of_path(const void *first, const void *second, void *context)
{
    (void)context;
    const struct entry *a = first, *b = second;
    int order = strcmp(path_base(a->path), path_base(b->path));
    order = order ? order : paths_order_from_end(a->path, b->path);
    order = order ? order : ORDER(a->side, b->side);
    return order ? order : strcmp(a->build_id, b->build_id);
}

/* Copies of one build, as in several containers, are one binary. */
static void join_copies(struct entry *entries, size_t count)
{
    struct idmap firsts = {0};
    for (uint32_t i = 0; i < count; i++)
        if (*entries[i].build_id)
            entries[i].path = entries[idmap_add(&firsts, (uintptr_t)entries[i].build_id, i)].path;
    idmap_free(&firsts);
    qsort_r(entries, count, sizeof *entries, by_end_of_path, NULL);
}

/* What the binaries of one base name need to be told apart. */
struct needs {
    int components;
    bool build_ids, addresses_disagree;
};

static struct needs find_needs(const struct entry *entries, size_t count)
{
    struct needs needs = {1};
    const char *paths[SIDES] = {NULL}, *build_id = NULL;
    bool has_namesakes = false, has_builds = false, is_unread = false;
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        has_namesakes |= paths[entry->side] && paths[entry->side] != entry->path;
        paths[entry->side] = entry->path;
        is_unread |= entry->is_unread;
        if (*entry->build_id) {
            has_builds |= build_id && build_id != entry->build_id;
            build_id = entry->build_id;
        }
        if (entry == entries)
            continue;
        const struct entry *previous = entry - 1;
        const int shared =
            previous->path == entry->path ? 0 : path_shared_suffix(previous->path, entry->path);
        needs.components = shared >= needs.components ? shared + 1 : needs.components;
        needs.build_ids |= previous->path == entry->path && previous->side == entry->side &&
                           *previous->build_id && previous->build_id != entry->build_id;
    }
    needs.components = has_namesakes ? needs.components : 1;
    needs.addresses_disagree = paths[AFTER] && paths[BEFORE] && (has_builds || is_unread);
    return needs;
}

static void label_namesakes(struct routine_table *table, struct entry *entries, size_t count)
{
    join_copies(entries, count);
    const struct needs needs = find_needs(entries, count);
    struct buffer label = {0};
    for (const struct entry *entry = entries; entry < entries + count; entry++) {
        buffer_cut(&label, 0);
        buffer_add(&label, path_tail(entry->path, needs.components));
        if (needs.build_ids && *entry->build_id)
            buffer_format(&label, " (build %.*s)", SHOWN_ID_LENGTH, entry->build_id);
        *entry->row =
            (struct binary_row){intern_keep(&table->strings, buffer_text(&label)), needs.addresses_disagree};
    }
    buffer_free(&label);
}

static void add_entries(struct routine_table *table, size_t side, const struct profile *profile,
                        entry_vec *entries)
{
    const size_t count = profile->mappings.count;
    struct binary_row *rows = table->frames[side].binaries = memory_zeroed(count + 1, sizeof *rows);
    bool *unread = memory_zeroed(count, sizeof *unread);
    for (size_t i = 0; i < profile->namings.count; i++)
        unread[profile->namings.items[i].mapping] |= profile->namings.items[i].state >= NAMING_DOUBTFUL;
    rows[count].label = intern_keep(&table->strings, UNKNOWN_BINARY);
    for (size_t i = 0; i < count; i++) {
        const struct mapping *mapping = &profile->mappings.items[i];
        const char *path = profile_text(profile, mapping->file), *fixed = fixed_label(path);
        if (fixed)
            rows[i] = (struct binary_row){intern_keep(&table->strings, fixed)};
        else
            vec_push(entries,
                     (struct entry){intern_keep(&table->strings, path),
                                    intern_keep(&table->strings, profile_text(profile, mapping->build_id)),
                                    &rows[i], side, unread[i]});
    }
    free(unread);
}

void binary_rows_assign(struct routine_table *table, const struct profile *subject,
                        const struct profile *base)
{
    entry_vec entries = {0};
    add_entries(table, AFTER, subject, &entries);
    if (base)
        add_entries(table, BEFORE, base, &entries);
    vec_sort(&entries, by_end_of_path, NULL);
    for (size_t first = 0, end = 1; first < entries.count; first = end++) {
        while (end < entries.count &&
               text_equal(path_base(entries.items[end].path), path_base(entries.items[first].path)))
            end++;
        label_namesakes(table, entries.items + first, end - first);
    }
    vec_free(&entries);
}
