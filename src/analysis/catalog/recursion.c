#include "recursion.h"

#include "ptui/runtimes/identity.h"

bool routines_may_differ(const struct routine *a, const struct routine *b)
{
    return (a->file != b->file || a->start_line != b->start_line || !text_equal(a->symbol, b->symbol)) &&
           identity_file_role(a->file) != FILE_OF_UNIQUE_NAMES;
}

/* Returns each frame's function if its node is doubted, else NONE. */
static uint32_t *number_functions(const struct routine_table *table, const struct frame_table *frames,
                                  const uint32_t *node_of, const bool *doubted)
{
    uint32_t *function_of = memory_indexes(frames->profile->frames.count);
    uint32_t *by_routine = memory_indexes(table->routines.count);
    struct intern functions = {0};
    for (size_t frame = 0; frame < frames->profile->frames.count; frame++) {
        if (!doubted[node_of[frame]])
            continue;
        const uint32_t index = frames->routine_of.items[frame];
        const struct routine *routine = &table->routines.items[index];
        if (by_routine[index] == NONE) {
            const uint64_t key[] = {(uintptr_t)routine->name, (uintptr_t)routine->file,
                                    (uintptr_t)routine->symbol, (uint32_t)routine->start_line};
            by_routine[index] = intern_add(&functions, key, sizeof key);
        }
        function_of[frame] = by_routine[index];
    }
    intern_free(&functions);
    free(by_routine);
    return function_of;
}

void recursion_confirm(const struct routine_table *table, size_t side, const uint32_t *node_of, bool *doubted)
{
    const struct profile *profile = table->frames[side].profile;
    const uint32_t *starts = profile->frame_starts.items, *stack_starts = profile->stack_starts.items;
    uint32_t *function_of = number_functions(table, &table->frames[side], node_of, doubted);
    uint32_t *seen_in = memory_indexes(table->routines.count);
    bool *matters = memory_zeroed(profile->locations.count, sizeof *matters);
    for (size_t frame = 0; frame < profile->frames.count; frame++)
        matters[profile->frames.items[frame].location] |= function_of[frame] != NONE;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        for (uint32_t at = stack_starts[sample]; at < stack_starts[sample + 1]; at++) {
            const uint32_t location = profile->stacks.items[at];
            if (!matters[location])
                continue;
            for (uint32_t frame = starts[location]; frame < starts[location + 1]; frame++) {
                if (function_of[frame] == NONE)
                    continue;
                if (seen_in[function_of[frame]] == sample)
                    doubted[node_of[frame]] = false;
                seen_in[function_of[frame]] = sample;
            }
        }
    }
    free(matters);
    free(seen_in);
    free(function_of);
}
