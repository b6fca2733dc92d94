#include "alignment.h"

#include "counterparts.h"
#include "kin.h"
#include "ptui/base/hash.h"

struct alignment {
    struct kin *kin; /* by routine */
    struct counterparts files;
    bool builds_differ;

    /* Only with a guide. */
    struct file_lines seen[SIDES];
    struct idmap base_routines; /* one of each of the base's files, by that file's name in the subject */
};

uint64_t function_key(const struct routine *routine)
{
    const uint64_t name = (uintptr_t)routine->name;
    return routine->home && !routine->unnamed ? hash_number(name) + (uintptr_t)routine->home : name;
}

static size_t side_of(const struct routine_table *table, uint32_t routine)
{
    return routine < table->first_base_routine ? AFTER : BEFORE;
}

static void join(struct kin *kin, const struct routine_table *table, uint32_t routine, uint32_t head)
{
    const size_t side = side_of(table, routine);
    const int32_t start = table->routines.items[routine].start_line;
    kin[routine].head = head;
    if (kin[head].routines[side] == NONE) {
        kin[head].routines[side] = routine;
        kin[head].starts[side] = start;
    } else if (kin[head].starts[side] != start) {
        kin[head].starts[side] = 0;
    }
}

/* A function that the subject has in no file like the base's has gone to another, unless that has its own. */
static struct kin *gather_kin(const struct routine_table *table, const struct counterparts *files)
{
    const uint32_t count = (uint32_t)table->routines.count;
    struct kin *kin = memory_resize(NULL, count, sizeof *kin);
    struct idmap by_name = {0}, by_name_and_file = {0};
    for (uint32_t index = 0; index < count; index++) {
        const struct routine *routine = &table->routines.items[index];
        const uint64_t both =
            hash_number(function_key(routine)) + (uintptr_t)counterparts_file(files, routine->file);
        kin[index] = (struct kin){.routines = {NONE, NONE}};
        join(kin, table, index, routine->unnamed ? index : idmap_add(&by_name_and_file, both, index));
    }
    for (uint32_t index = 0; index < count; index++) {
        const struct routine *routine = &table->routines.items[index];
        const uint32_t head = kin[index].head;
        if (routine->unnamed || kin_is_on_both_sides(&kin[head]))
            continue;
        if (side_of(table, index) == AFTER)
            idmap_add(&by_name, function_key(routine), head);
        else if (idmap_get(&by_name, function_key(routine)) != NONE)
            join(kin, table, index, idmap_get(&by_name, function_key(routine)));
    }
    idmap_free(&by_name_and_file);
    idmap_free(&by_name);
    return kin;
}

static struct alignment *alignment_build(const struct routine_table *table)
{
    struct alignment *alignment = memory_zeroed(1, sizeof *alignment);
    alignment->files = counterparts_find(table);
    alignment->kin = gather_kin(table, &alignment->files);
    alignment->builds_differ = kin_find_moved(alignment->kin, table);
    if (!table->guide)
        return alignment;
    file_lines_build(&alignment->seen[AFTER], table, false);
    file_lines_build(&alignment->seen[BEFORE], table, true);
    for (uint32_t index = (uint32_t)table->first_base_routine; index < table->routines.count; index++)
        idmap_add(&alignment->base_routines,
                  (uintptr_t)counterparts_file(&alignment->files, table->routines.items[index].file), index);
    return alignment;
}

void alignment_free(struct alignment *alignment)
{
    if (!alignment)
        return;
    for (size_t side = 0; side < SIDES; side++)
        file_lines_free(&alignment->seen[side]);
    idmap_free(&alignment->base_routines);
    counterparts_free(&alignment->files);
    free(alignment->kin);
    free(alignment);
}

struct aligner aligner_begin(struct routine_table *table)
{
    if (table->profile_count == SIDES && !table->alignment) {
        struct alignment *built = alignment_build(table), *none = NULL;
        if (!atomic_compare_exchange_strong(&table->alignment, &none, built))
            alignment_free(built);
    }
    return (struct aligner){table, table->alignment};
}

static const struct kin *kin_of(const struct aligner *aligner, uint32_t routine)
{
    return &aligner->alignment->kin[aligner->alignment->kin[routine].head];
}

uint32_t aligner_counterpart(const struct aligner *aligner, uint32_t routine)
{
    return aligner->alignment && side_of(aligner->table, routine) == BEFORE ? kin_of(aligner, routine)->head
                                                                            : routine;
}

static struct line_witness witness_of(const struct aligner *aligner, const struct kin *kin, size_t side)
{
    const struct alignment *alignment = aligner->alignment;
    const struct routine *routines = aligner->table->routines.items;
    const bool has_routine = kin->routines[side] != NONE;
    const struct routine *routine = &routines[has_routine ? kin->routines[side] : kin->head];
    const char *file = has_routine ? routine->file : counterparts_file(&alignment->files, routine->file);
    const uint32_t of_base = idmap_get(&alignment->base_routines, (uintptr_t)file);
    if (!has_routine && side == BEFORE && of_base != NONE)
        file = routines[of_base].file;
    return (struct line_witness){routine, has_routine, file_lines_find(&alignment->seen[side], file)};
}

static struct lining line_up(const struct aligner *aligner, const struct kin *kin)
{
    struct line_guide *guide = aligner->table->guide;
    struct lining lining = {0};
    if (guide && routine_names_file(&aligner->table->routines.items[kin->head]))
        lining.map = guide->map(guide, witness_of(aligner, kin, BEFORE), witness_of(aligner, kin, AFTER),
                                kin->has_surely_moved);
    if (!lining.map.diff) {
        lining.shift = kin_shift(kin);
        lining.has_moved = kin->has_moved;
        lining.is_new = kin->routines[BEFORE] == NONE && aligner->alignment->builds_differ;
    }
    return lining;
}

struct lining aligner_lining(struct aligner *aligner, uint32_t routine)
{
    if (!aligner->alignment)
        return (struct lining){0};
    const struct kin *kin = kin_of(aligner, routine);
    const uint32_t index = idmap_add(&aligner->indexes, kin->head, (uint32_t)aligner->linings.count);
    if (index >= aligner->linings.count) {
        const struct lining lining = line_up(aligner, kin);
        vec_push(&aligner->linings, lining);
    }
    return aligner->linings.items[index];
}

struct aligned_line aligner_place(struct aligner *aligner, uint32_t routine, int32_t line)
{
    struct aligned_line placed = {aligner_counterpart(aligner, routine), line};
    if (!aligner->alignment || line <= 0)
        return placed;
    const struct lining lining = aligner_lining(aligner, routine);
    placed.has_moved = lining.has_moved;
    if (side_of(aligner->table, routine) == AFTER)
        return placed;
    if (!lining.map.diff) {
        placed.line = kin_shifted_line(kin_of(aligner, routine), line);
    } else if (line <= lining.map.base_line_count) {
        placed.line = lining.map.line_of[line];
        placed.deleted_line = placed.line ? 0 : line;
    }
    return placed;
}

bool aligner_same_place(const struct aligner *aligner, uint32_t of_base, uint32_t of_subject)
{
    enum { SLACK = 2 }; /* for a comment that was reworded with it */
    const struct routine *routines = aligner->table->routines.items;
    const struct routine *then = &routines[of_base], *now = &routines[of_subject];
    if (then->start_line <= 0 || now->start_line <= 0 || !routine_names_file(now) ||
        counterparts_file(&aligner->alignment->files, then->file) != now->file)
        return false;
    /* It has moved as far as the function above it, or the one below. */
    struct kin above = {0}, below = {0};
    for (uint32_t index = 0; index < aligner->table->first_base_routine; index++) {
        const struct kin *kin = &aligner->alignment->kin[index];
        if (routines[index].file != now->file || !kin_has_starts(kin))
            continue;
        if (kin->starts[BEFORE] < then->start_line && kin->starts[BEFORE] > above.starts[BEFORE])
            above = *kin;
        if (kin->starts[BEFORE] > then->start_line &&
            (!below.starts[BEFORE] || kin->starts[BEFORE] < below.starts[BEFORE]))
            below = *kin;
    }
    const int64_t shift = (int64_t)now->start_line - then->start_line;
    return llabs(shift - kin_shift(&above)) <= SLACK || llabs(shift - kin_shift(&below)) <= SLACK;
}

void aligner_end(struct aligner *aligner)
{
    idmap_free(&aligner->indexes);
    vec_free(&aligner->linings);
}
