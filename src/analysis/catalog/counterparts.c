#include "counterparts.h"

#include "ptui/base/path.h"

static int compare_files(const void *first, const void *second, void *context)
{
    (void)context;
    return paths_order_from_end(((const struct sided_file *)first)->path,
                                ((const struct sided_file *)second)->path);
}

/* Returns how many components the file at `index` shares with the one before it. */
static int shared_with_previous(const struct counterparts *counterparts, size_t index)
{
    const struct sided_file *files = counterparts->files.items;
    return index && index < counterparts->files.count
               ? path_shared_suffix(files[index - 1].path, files[index].path)
               : 0;
}

struct counterparts counterparts_find(const struct routine_table *table)
{
    struct counterparts found = {0};
    for (size_t i = 0; i < table->routines.count; i++) {
        const struct routine *routine = &table->routines.items[i];
        if (!routine_names_file(routine))
            continue;
        const uint32_t at = idmap_add(&found.indexes, (uintptr_t)routine->file, (uint32_t)found.files.count);
        if (at >= found.files.count)
            vec_push(&found.files, (struct sided_file){routine->file, routine->file});
        found.files.items[at].is_on[i < table->first_base_routine ? AFTER : BEFORE] = true;
    }
    vec_sort(&found.files, compare_files, NULL);
    struct sided_file *files = found.files.items;
    for (uint32_t i = 0; i < found.files.count; i++) {
        idmap_set(&found.indexes, (uintptr_t)files[i].path, i);
        /* Two files, one of each side, that end more alike than either does with any other. */
        const int shared = shared_with_previous(&found, i);
        if (!shared || shared <= shared_with_previous(&found, i - 1) ||
            shared <= shared_with_previous(&found, i + 1) ||
            files[i].is_on[AFTER] == files[i - 1].is_on[AFTER] ||
            files[i].is_on[BEFORE] == files[i - 1].is_on[BEFORE])
            continue;
        files[i].in_subject = files[i - 1].in_subject = files[files[i].is_on[AFTER] ? i : i - 1].path;
    }
    for (size_t i = 0; i < found.files.count; i++) {
        if (files[i].in_subject != files[i].path)
            files[idmap_get(&found.indexes, (uintptr_t)files[i].in_subject)].is_on[BEFORE] = true;
    }
    return found;
}

static const struct sided_file *file_of(const struct counterparts *counterparts, const char *path)
{
    const uint32_t index = idmap_get(&counterparts->indexes, (uintptr_t)path);
    return index == NONE ? NULL : &counterparts->files.items[index];
}

const char *counterparts_file(const struct counterparts *counterparts, const char *path)
{
    const struct sided_file *file = file_of(counterparts, path);
    return file ? file->in_subject : path;
}

static bool is_on_both_sides(const struct counterparts *counterparts, const char *path)
{
    const struct sided_file *file = file_of(counterparts, path);
    return file && file->is_on[AFTER] && file->is_on[BEFORE];
}

/* If each side has one function of the name, they are the same, unless their files show otherwise. A file
 * may have been renamed, as a bundle is at each build. */
static bool pair_only_functions(const struct counterparts *counterparts, member_vec *members)
{
    const struct member *only[SIDES] = {NULL};
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->items[i], **first = &only[member->of_base ? BEFORE : AFTER];
        if (*first && !members_agree(*first, member))
            return false;
        *first = member;
    }
    if (!only[AFTER] || !only[BEFORE])
        return true;
    const struct member now = *only[AFTER], then = *only[BEFORE];
    if (now.file != then.file && is_on_both_sides(counterparts, now.file) &&
        is_on_both_sides(counterparts, then.file))
        return true;
    for (size_t i = 0; i < members->count; i++) {
        members->items[i].file = now.file;
        members->items[i].variant = now.variant;
        members->items[i].line = now.line;
    }
    return true;
}

/* The distinct first lines of one side's functions in a file, in order. */
struct lines {
    int32_t *items;
    size_t count;
};

static int64_t distance(int32_t a, int32_t b)
{
    return llabs((int64_t)a - b);
}

/* Moves lines of `then` to those of `now`, in order. Where one side has more, the nearest are taken. */
static void pair_in_order(struct lines now, struct lines then)
{
    for (size_t i = 0, j = 0; i < now.count && j < then.count;) {
        const size_t now_left = now.count - i, then_left = then.count - j;
        const int64_t gap = distance(now.items[i], then.items[j]);
        if (now_left > then_left && distance(now.items[i + 1], then.items[j]) < gap)
            i++;
        else if (then_left > now_left && distance(now.items[i], then.items[j + 1]) < gap)
            j++;
        else
            then.items[j++] = now.items[i++];
    }
}

static bool moved_as_one(struct lines now, struct lines then)
{
    bool alike = now.count == then.count;
    for (size_t i = 1; alike && i < now.count; i++)
        alike = (int64_t)now.items[i] - then.items[i] == (int64_t)now.items[0] - then.items[0];
    return alike;
}

/* Functions that start where they did have stayed, and the others are paired between those. */
static void pair_lines(struct lines now, struct lines then)
{
    size_t now_done = 0, then_done = 0;
    const bool has_anchors = !moved_as_one(now, then);
    for (size_t i = 0, j = 0; has_anchors && i < now.count && j < then.count;) {
        if (now.items[i] < then.items[j]) {
            i++;
        } else if (now.items[i] > then.items[j]) {
            j++;
        } else {
            pair_in_order((struct lines){now.items + now_done, i - now_done},
                          (struct lines){then.items + then_done, j - then_done});
            now_done = ++i;
            then_done = ++j;
        }
    }
    pair_in_order((struct lines){now.items + now_done, now.count - now_done},
                  (struct lines){then.items + then_done, then.count - then_done});
}

/* The members have one file and one variant, and are in order. */
static void align_lines(struct member *members, size_t count)
{
    struct lines now = {memory_zeroed(count, sizeof(int32_t))},
                 then = {memory_zeroed(count, sizeof(int32_t))};
    size_t *ranks = memory_zeroed(count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        struct lines *lines = members[i].of_base ? &then : &now;
        if (!lines->count || lines->items[lines->count - 1] != members[i].line)
            lines->items[lines->count++] = members[i].line;
        ranks[i] = lines->count - 1;
    }
    pair_lines(now, then);
    for (size_t i = 0; i < count; i++)
        if (members[i].of_base)
            members[i].line = then.items[ranks[i]];
    free(ranks);
    free(then.items);
    free(now.items);
}

void counterparts_apply(const struct counterparts *counterparts, member_vec *members)
{
    struct member *items = members->items;
    for (size_t i = 0; i < members->count; i++)
        items[i].file = counterparts_file(counterparts, items[i].file);
    if (pair_only_functions(counterparts, members))
        return;
    vec_sort(members, members_order, NULL);
    for (size_t first = 0, end = 1; first < members->count; first = end++) {
        while (end < members->count && items[end].file == items[first].file &&
               items[end].variant == items[first].variant)
            end++;
        align_lines(items + first, end - first);
    }
}

void counterparts_free(struct counterparts *counterparts)
{
    idmap_free(&counterparts->indexes);
    vec_free(&counterparts->files);
}
