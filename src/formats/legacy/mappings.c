/* From the rows of a memory map to mappings, with the main program first and one for every address. */
#include "reader.h"

enum { USUAL_PROGRAM_START = 0x400000 };

static bool agree(uint32_t a, uint32_t b)
{
    return !a || !b || a == b;
}

static bool continues(const struct mapping *before, const struct mapping *after)
{
    return before->limit == after->start && agree(before->file, after->file) &&
           agree(before->build_id, after->build_id) &&
           (!before->offset || !after->offset ||
            before->offset + (before->limit - before->start) == after->offset);
}

static void join_neighbours(struct profile *profile)
{
    struct mapping *mappings = profile->mappings.items, *last = mappings;
    for (size_t i = 1; i < profile->mappings.count; i++) {
        if (continues(last, &mappings[i])) {
            last->limit = mappings[i].limit;
            last->file = last->file ? last->file : mappings[i].file;
            last->build_id = last->build_id ? last->build_id : mappings[i].build_id;
        } else {
            *++last = mappings[i];
        }
    }
    profile->mappings.count = (size_t)(last - mappings) + 1;
}

static bool may_be_program(const char *file)
{
    for (const char *at = strstr(file, ".so"); at; at = strstr(at + 1, ".so"))
        if (!at[3] || ((at[3] == '.' || at[3] == '_') && at[4] >= '0' && at[4] <= '9'))
            return false;
    return *file && *file != '[';
}

static void put_program_first(struct profile *profile)
{
    struct mapping *mappings = profile->mappings.items;
    size_t program = 0;
    while (program < profile->mappings.count &&
           !may_be_program(profile_text(profile, mappings[program].file)))
        program++;
    if (program < profile->mappings.count)
        SWAP(struct mapping, mappings[0], mappings[program]);
    /* A program that moved the start of its code to huge pages. */
    if (profile->mappings.count > 1 && mappings[0].limit == mappings[1].start &&
        text_starts(profile_text(profile, mappings[0].file), "/anon_hugepage"))
        memmove(mappings, mappings + 1, --profile->mappings.count * sizeof *mappings);
    if (mappings[0].start - mappings[0].offset == USUAL_PROGRAM_START) {
        mappings[0].start = USUAL_PROGRAM_START;
        mappings[0].offset = 0;
    }
}

/* The locations that still want a mapping. Each is visited once, however the mappings overlap. */
struct waiting {
    struct location *locations;
    index_vec by_address;
    uint32_t *next; /* by place in that order: itself while it waits, else a later place */
};

static int compare_addresses(const void *a, const void *b, void *context)
{
    const struct location *locations = context;
    return ORDER(locations[*(const uint32_t *)a].address, locations[*(const uint32_t *)b].address);
}

static uint32_t next_waiting(struct waiting *waiting, uint32_t place)
{
    while (waiting->next[place] != place)
        place = waiting->next[place] = waiting->next[waiting->next[place]];
    return place;
}

/* Gives `mapping` to the waiting locations from `first` to `last`, and says whether there were any. */
static bool claim(struct waiting *waiting, uint64_t first, uint64_t last, size_t mapping)
{
    const uint32_t *order = waiting->by_address.items, count = (uint32_t)waiting->by_address.count;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (waiting->locations[order[middle]].address < first)
            low = middle + 1;
        else
            high = middle;
    }
    bool any = false;
    for (uint32_t place = next_waiting(waiting, low);
         place < count && waiting->locations[order[place]].address <= last;
         place = next_waiting(waiting, place)) {
        waiting->locations[order[place]].mapping = (uint32_t)mapping;
        waiting->next[place] = place + 1;
        any = true;
    }
    return any;
}

void legacy_assign_mappings(struct profile *profile)
{
    if (profile->mappings.count) {
        join_neighbours(profile);
        put_program_first(profile);
    }
    struct waiting waiting = {.locations = profile->locations.items};
    /* A location that a copy with a provisional has replaced should make nobody look for a binary. */
    bool *used = memory_zeroed(profile->locations.count, sizeof *used);
    for (size_t i = 0; i < profile->stacks.count; i++)
        used[profile->stacks.items[i]] = true;
    for (uint32_t i = 0; i < profile->locations.count; i++)
        if (used[i] && waiting.locations[i].address)
            vec_push(&waiting.by_address, i);
    free(used);
    vec_sort(&waiting.by_address, compare_addresses, waiting.locations);
    waiting.next = memory_indexes(waiting.by_address.count + 1);
    for (uint32_t place = 0; place <= waiting.by_address.count; place++)
        waiting.next[place] = place;

    for (size_t i = 0; i < profile->mappings.count; i++)
        claim(&waiting, profile->mappings.items[i].start, profile->mappings.items[i].limit - 1, i);
    /* The first part of a file can be missing from the map. */
    for (size_t i = 0; i < profile->mappings.count; i++) {
        struct mapping *mapping = &profile->mappings.items[i];
        if (mapping->offset && mapping->offset <= mapping->start &&
            claim(&waiting, mapping->start - mapping->offset, mapping->start - 1, i)) {
            mapping->start -= mapping->offset;
            mapping->offset = 0;
        }
    }
    if (claim(&waiting, 0, UINT64_MAX, profile->mappings.count))
        profile_add_mapping(profile, (struct mapping){.limit = UINT64_MAX});
    vec_free(&waiting.by_address);
    free(waiting.next);
}
