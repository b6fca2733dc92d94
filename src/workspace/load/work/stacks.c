#include "stacks.h"

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/formats/go/benchmark_log.h"

enum role { ROLE_USERS, ROLE_SYSTEM, ROLE_CALLS_BODY, ROLE_RUNS_ROUNDS, ROLE_RUNS_TEST };

struct function_role {
    enum role role;
    uint32_t benchmark;
};

/* b.Loop does all its iterations in the first call, from run1. Only a loop over b.N reaches launch, and
 * RunParallel always is one. */
static enum role role_of(const char *name)
{
    if (text_equal(name, "testing.(*B).runN"))
        return ROLE_CALLS_BODY;
    if (text_is_one_of(name, "testing.(*B).launch testing.(*B).RunParallel.func1"))
        return ROLE_RUNS_ROUNDS;
    if (text_equal(name, "testing.tRunner"))
        return ROLE_RUNS_TEST;
    return text_starts(name, "testing.") || text_starts(name, "runtime.") || text_starts(name, "context.")
               ? ROLE_SYSTEM
               : ROLE_USERS;
}

static struct function_role *find_roles(struct benchmark_stacks *stacks)
{
    const struct profile *profile = stacks->profile;
    struct function_role *roles = memory_zeroed(profile->functions.count, sizeof *roles);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const char *name = profile_text(profile, profile->functions.items[i].name);
        const char *dot = strchr(path_base(name), '.');
        const enum role role = role_of(name);
        const size_t length = dot && role == ROLE_USERS ? benchmark_function_length(dot + 1) : 0;
        roles[i] =
            (struct function_role){role, length ? intern_add(&stacks->functions, dot + 1, length) : NONE};
    }
    return roles;
}

static struct benchmark_sample walk(const struct profile *profile, const struct function_role *roles,
                                    uint32_t sample)
{
    struct benchmark_sample found = {NONE, NONE};
    enum role caller = ROLE_SYSTEM;
    for (uint32_t at = profile->stack_starts.items[sample + 1]; at-- > profile->stack_starts.items[sample];) {
        const uint32_t *starts = profile->frame_starts.items + profile->stacks.items[at];
        for (uint32_t frame = starts[1]; frame-- > starts[0];) {
            const uint32_t function = profile->frames.items[frame].function;
            if (function == NONE)
                continue;
            const struct function_role own = roles[function];
            found.in_rounds |= own.role == ROLE_RUNS_ROUNDS;
            found.in_test |= own.role == ROLE_RUNS_TEST;
            if (caller == ROLE_CALLS_BODY && own.role == ROLE_USERS)
                found.body = frame;
            caller = own.role;
            found.function = own.benchmark;
            if (found.function != NONE)
                return found;
        }
    }
    return found;
}

struct benchmark_stacks benchmark_stacks_find(const struct profile *profile)
{
    const uint32_t count = profile_sample_count(profile);
    struct benchmark_stacks stacks = {profile, .samples = memory_zeroed(count, sizeof *stacks.samples)};
    struct function_role *roles = find_roles(&stacks);
    for (uint32_t sample = 0; sample < count; sample++)
        stacks.samples[sample] = walk(profile, roles, sample);
    free(roles);
    return stacks;
}

uint32_t benchmark_stacks_owner(const struct benchmark_stacks *stacks, uint32_t sample,
                                const struct intern *functions)
{
    const uint32_t function = stacks->samples[sample].function;
    return function == NONE ? NONE : intern_find_text(functions, intern_text(&stacks->functions, function));
}

void benchmark_stacks_free(struct benchmark_stacks *stacks)
{
    intern_free(&stacks->functions);
    free(stacks->samples);
}
