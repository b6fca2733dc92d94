#include "recursion.h"

struct place {
    uint32_t depth;
    bool is_new; /* no call above it has the same caller and callee */
};

/* Returns the call above `call` that can stand for it, or NONE, and sets whether `call` is new. */
static uint32_t find_lap(const struct call *calls, struct place *places, uint32_t call)
{
    const uint32_t callee = calls[call].location, caller = calls[calls[call].parent].location;
    uint32_t start = NONE;
    bool may_return = true, is_repeat = false;
    for (uint32_t at = calls[call].parent; calls[at].parent != NONE; at = calls[at].parent) {
        if (calls[at].location == callee) {
            is_repeat |= calls[calls[at].parent].location == caller;
            start = may_return && start == NONE ? at : start;
        }
        may_return &= !places[at].is_new && places[at].depth > RECURSION_KEPT_DEPTH;
        if (is_repeat && (start != NONE || !may_return))
            break;
    }
    places[call].is_new = !is_repeat;
    return is_repeat ? start : NONE;
}

bool recursion_shorten(struct call_tree *tree, uint64_t most_steps)
{
    struct call *calls = tree->calls.items;
    struct place *places = memory_zeroed(tree->calls.count, sizeof *places);
    bool has_dropped = false;
    uint64_t steps = 0;
    for (uint32_t call = 0; call < tree->calls.count && steps < most_steps; call++) {
        places[call].depth = calls[call].parent == NONE ? 0 : places[calls[call].parent].depth + 1;
        if (places[call].depth <= RECURSION_KEPT_DEPTH)
            continue;
        const uint32_t start = find_lap(calls, places, call);
        if (start == NONE) {
            steps += places[call].depth;
            continue;
        }
        /* As a copy of that call, it passes the shorter stack on to its children. */
        calls[call] = calls[start];
        places[call] = places[start];
        has_dropped = true;
    }
    free(places);
    return has_dropped;
}
