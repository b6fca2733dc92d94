/* The routines of each name become members, which are completed with what their fellows know, paired across
 * a comparison, and sorted. Each run of members that agree is then one function. */
#include "namesakes.h"

#include <inttypes.h>

#include "counterparts.h"
#include "ptui/base/path.h"
#include "ptui/runtimes/identity.h"

struct parter {
    struct routine_table *table;
    struct counterparts counterparts;
    member_vec members;
    index_vec functions; /* where each starts among the members, and one past the end */
    struct buffer text;
};

static const char *keep(struct parter *parter, const char *text)
{
    return intern_keep(&parter->table->strings, text);
}

static struct routine *routine_of(const struct parter *parter, const struct member *member)
{
    return &parter->table->routines.items[member->routine];
}

static void add_member(struct parter *parter, uint32_t index)
{
    const struct routine_table *table = parter->table;
    const struct routine *routine = &table->routines.items[index];
    const char *file = routine->own_file ? routine->own_file : routine->file;
    const bool has_file = *file && !text_is_one_of(file, "? ?? unknown");
    identity_variant(&parter->text, routine->symbol, routine->recorded_file, routine->start_line <= 0);
    vec_push(&parter->members,
             (struct member){has_file ? file : keep(parter, ""), keep(parter, buffer_text(&parter->text)),
                             routine->start_line > 0 ? routine->start_line : 0, index,
                             table->profile_count > 1 && index >= table->first_base_routine});
}

/* Debug information gives the file of each line, so a function that includes code has several. They all
 * have its first line. */
static void gather_included(struct member *members, size_t count)
{
    static const enum file_role homes[] = {FILE_COMPILED, FILE_INCLUDED};
    struct idmap by_line = {0};
    for (size_t pass = 0; pass < COUNT_OF(homes); pass++) {
        for (uint32_t i = 0; i < count; i++) {
            if (identity_file_role(members[i].file) != homes[pass])
                continue;
            const uint32_t home = idmap_add(&by_line, (uint32_t)members[i].line, i);
            if (homes[pass] == FILE_INCLUDED)
                members[i].file = members[home].file;
        }
    }
    idmap_free(&by_line);
}

/* A member that lacks its line, or compiled code's file, is of the only function that it can be of. */
static void fill_unknowns(struct member *members, size_t count)
{
    const struct member *last = &members[count - 1];
    size_t known = 0;
    while (known < count && !*members[known].file)
        known++;
    if (known && known < count && members_agree(&members[known], last) &&
        identity_file_role(last->file) != FILE_SCRIPT && members_agree(members, &members[known - 1]))
        for (size_t i = 0; i < known; i++)
            members[i] =
                (struct member){last->file, last->variant, last->line, members[i].routine, last->of_base};
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && members[end].file == members[first].file)
            end++;
        size_t lined = first;
        while (lined < end && !members[lined].line)
            lined++;
        if (lined == end || !members_agree(&members[lined], &members[end - 1]))
            continue;
        for (size_t i = first; i < lined; i++)
            members[i].line = members[lined].line;
    }
}

static void complete_side(struct member *members, size_t count)
{
    if (count < 2)
        return;
    qsort_r(members, count, sizeof *members, members_order, NULL);
    gather_included(members, count);
    qsort_r(members, count, sizeof *members, members_order, NULL);
    fill_unknowns(members, count);
}

static const struct member *function_at(const struct parter *parter, size_t index)
{
    return &parter->members.items[parter->functions.items[index]];
}

/* The functions of one file. */
struct span {
    size_t first, end;
    const char *file; /* as much of its path as no other file of this name's functions has */
};

static struct span span_from(const struct parter *parter, size_t first)
{
    const size_t count = parter->functions.count - 1;
    const char *file = function_at(parter, first)->file;
    size_t end = first + 1;
    while (end < count && function_at(parter, end)->file == file)
        end++;
    const int before = first ? path_shared_suffix(file, function_at(parter, first - 1)->file) : 0;
    const int after = end < count ? path_shared_suffix(file, function_at(parter, end)->file) : 0;
    return (struct span){first, end, path_tail(file, 1 + (before > after ? before : after))};
}

/* Adds the file and, where the file has several functions of the name, the line and the variant. */
static void describe(struct buffer *out, const char *file, const struct member *function, bool shares_file)
{
    buffer_cut(out, 0);
    buffer_add(out, file);
    if (shares_file && function->line)
        buffer_format(out, "%s%" PRId32, *file ? ":" : "line ", function->line);
    if (shares_file && *function->variant)
        buffer_join(out, ", ", function->variant);
}

static void mark_function(struct parter *parter, struct span span, size_t index)
{
    const struct member *function = function_at(parter, index);
    const bool shares_file = span.end - span.first > 1;
    /* The file as it was recorded does not change with --trim_path. */
    const struct routine *leader = routine_of(parter, function);
    describe(&parter->text, leader->file == function->file ? leader->recorded_file : function->file, function,
             shares_file);
    const char *key = keep(parter, buffer_text(&parter->text));
    const struct member *first = function_at(parter, span.first), *last = function_at(parter, span.end - 1);
    const bool variant_is_enough =
        span.end - span.first == parter->functions.count - 1 && *first->variant &&
        first->line == last->line &&
        (index == span.first || function_at(parter, index - 1)->variant != function->variant) &&
        (index + 1 == span.end || function_at(parter, index + 1)->variant != function->variant);
    describe(&parter->text, span.file, function, shares_file || !*span.file);
    const char *distinction = variant_is_enough     ? function->variant
                              : parter->text.length ? keep(parter, parter->text.bytes)
                                                    : keep(parter, "no file");
    for (size_t i = parter->functions.items[index]; i < parter->functions.items[index + 1]; i++) {
        struct routine *routine = routine_of(parter, &parter->members.items[i]);
        routine->home = key;
        routine->shares_file = shares_file;
        routine->distinction = distinction;
    }
}

/* At more detail, a name may be enough. */
static void drop_needless_distinctions(const struct parter *parter)
{
    const member_vec *members = &parter->members;
    struct idmap firsts = {0}, shared = {0};
    for (uint32_t i = 0; i < members->count; i++) {
        const uint64_t name = (uintptr_t)routine_of(parter, &members->items[i])->name;
        if (!members_agree(&members->items[idmap_add(&firsts, name, i)], &members->items[i]))
            idmap_set(&shared, name, i);
    }
    for (size_t i = 0; i < members->count; i++) {
        struct routine *routine = routine_of(parter, &members->items[i]);
        if (idmap_get(&shared, (uintptr_t)routine->name) == NONE)
            routine->distinction = NULL;
    }
    idmap_free(&shared);
    idmap_free(&firsts);
}

/* The members are those of one name, the subject's first. */
static void part_members(struct parter *parter)
{
    member_vec *members = &parter->members;
    size_t of_subject = 0;
    for (size_t i = 0; i < members->count; i++) {
        if (identity_file_role(members->items[i].file) == FILE_OF_UNIQUE_NAMES)
            return;
        of_subject += !members->items[i].of_base;
    }
    complete_side(members->items, of_subject);
    complete_side(members->items + of_subject, members->count - of_subject);
    if (of_subject < members->count)
        counterparts_apply(&parter->counterparts, members);
    vec_sort(members, members_order, NULL);
    parter->functions.count = 0;
    for (uint32_t i = 0; i < members->count; i++)
        if (!i || !members_agree(&members->items[i - 1], &members->items[i]))
            vec_push(&parter->functions, i);
    const size_t count = parter->functions.count;
    if (count < 2)
        return;
    vec_push(&parter->functions, (uint32_t)members->count);
    for (size_t index = 0; index < count;)
        for (const struct span span = span_from(parter, index); index < span.end; index++)
            mark_function(parter, span, index);
    if (parter->table->options.detail != DETAIL_SHORT)
        drop_needless_distinctions(parter);
}

void namesakes_part(struct routine_table *table)
{
    for (size_t side = 0; side < table->profile_count; side++)
        if (table->frames[side].profile->has_pprof_names)
            return;
    const uint32_t count = (uint32_t)table->routines.count;
    uint32_t *next = memory_indexes(count); /* the routines of a name form a list */
    bool *leads = memory_zeroed(count, sizeof *leads);
    struct idmap lasts = {0};
    idmap_reserve(&lasts, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct routine *routine = &table->routines.items[i];
        if (routine->unnamed || routine->synthetic || routine->from_label)
            continue;
        const uint32_t last = idmap_add(&lasts, (uintptr_t)routine->short_name, i);
        leads[i] = last == i;
        if (last != i) {
            next[last] = i;
            idmap_set(&lasts, (uintptr_t)routine->short_name, i);
        }
    }
    struct parter parter = {.table = table};
    if (table->profile_count > 1)
        parter.counterparts = counterparts_find(table);
    for (uint32_t first = 0; first < count; first++) {
        if (!leads[first] || next[first] == NONE)
            continue;
        parter.members.count = 0;
        for (uint32_t i = first; i != NONE; i = next[i])
            add_member(&parter, i);
        part_members(&parter);
    }
    counterparts_free(&parter.counterparts);
    vec_free(&parter.members);
    vec_free(&parter.functions);
    buffer_free(&parter.text);
    idmap_free(&lasts);
    free(leads);
    free(next);
}

bool namesakes_key_fits(const struct routine *routine, const char *key)
{
    if (routine->unnamed || (routine->home && key))
        return text_equal(routine->home, key);
    if (!key || text_equal(routine->recorded_file, key))
        return true;
    struct buffer variant = {0}, own = {0};
    identity_variant(&variant, routine->symbol, routine->recorded_file, routine->start_line <= 0);
    describe(&own, routine->recorded_file,
             &(struct member){.variant = buffer_text(&variant), .line = routine->start_line}, true);
    const bool fits = text_equal(buffer_text(&own), key);
    buffer_free(&own);
    buffer_free(&variant);
    return fits;
}
