#include "traits.h"

#include "ptui/analysis/query/metric.h"
#include "ptui/base/idmap.h"
#include "ptui/profile/settle.h"
#include "ptui/profile/waiting.h"
#include "ptui/runtimes/names.h"
#include "ptui/runtimes/thread_waits.h"

static const struct category fixed_categories[FIXED_CATEGORIES] = {
    [CAUSE_GC] = {"garbage collection"},
    [CAUSE_STACK_GROWTH] = {"stack growth"},
    [CAUSE_ALLOCATION] = {"allocation"},
    [CAUSE_MAPS] = {"maps"},
    [CAUSE_CHANNELS_AND_LOCKS] = {"channels and locks"},
    [CAUSE_SCHEDULER] = {"scheduler"},
    [CAUSE_SYSTEM_CALLS] = {"system calls"},
    [CAUSE_COPYING] = {"copying"},
    [CAUSE_NONE] = {"runtime"},
    [FIRST_WAIT + WAIT_LOCK] = {"lock", "for a lock"},
    [FIRST_WAIT + WAIT_RUNTIME_LOCK] = {"runtime lock", "for a lock inside Go's runtime"},
    [FIRST_WAIT + WAIT_SEND] = {"channel send", "to send to a channel"},
    [FIRST_WAIT + WAIT_RECEIVE] = {"channel receive", "to receive from a channel"},
    [FIRST_WAIT + WAIT_SELECT] = {"select", "in a select"},
    [FIRST_WAIT + WAIT_GROUP] = {"WaitGroup", "for a WaitGroup"},
    [FIRST_WAIT + WAIT_COND] = {"Cond", "on a Cond"},
    [FIRST_WAIT + WAIT_NETWORK] = {"network", "for the network or a pipe"},
    [FIRST_WAIT + WAIT_SLEEP] = {"sleep", "in time.Sleep"},
    [FIRST_WAIT + WAIT_SYSTEM] = {"system call", "in a system call or C code"},
    [FIRST_WAIT + WAIT_IDLE] = {"idle runtime", "for work from the runtime"},
    [FIRST_WAIT + WAIT_UNKNOWN] = {"other wait", "for something that the stack does not name"},
    [FIRST_WAIT + WAIT_NONE] = {"running"},
    [OWN_CODE] = {"own code"},
};

static uint32_t add_bracketed(struct routine_table *table, const char *noun)
{
    struct buffer name = {0};
    buffer_format(&name, "[%s]", noun);
    const uint32_t routine = table_add_own_routine(table, name.bytes);
    buffer_free(&name);
    return routine;
}

static uint32_t add_category(struct routine_table *table, struct category category)
{
    category.routine = NONE;
    if (table->categories.count != OWN_CODE) {
        category.routine = add_bracketed(table, category.noun);
        table->routines.items[category.routine].is_cause = true;
    }
    vec_push(&table->categories, category);
    return (uint32_t)table->categories.count - 1;
}

/* Where threads wait and not goroutines, it is said in other words. */
static struct category fixed_category(size_t index, bool of_threads)
{
    if (index < FIRST_WAIT || index > FIRST_WAIT + WAIT_UNKNOWN)
        return fixed_categories[index];
    const struct wait_words words = thread_wait_words((enum wait)(index - FIRST_WAIT));
    return words.noun && (of_threads || !fixed_categories[index].noun)
               ? (struct category){words.noun, words.phrase}
               : fixed_categories[index];
}

static void add_backgrounds(struct routine_table *table, struct frame_table *frames)
{
    for (enum cause cause = 0; cause <= CAUSE_NONE; cause++) {
        const char *name = cause == CAUSE_GC             ? "background GC"
                           : cause == CAUSE_SCHEDULER    ? "scheduler"
                           : cause == CAUSE_SYSTEM_CALLS ? "system calls"
                                                         : "runtime";
        frames->background_of_cause[cause] = frame_table_add(frames, add_bracketed(table, name));
    }
}

struct libraries {
    struct idmap categories, frames; /* by name */
};

static void join_library(struct routine_table *table, struct frame_table *frames, struct libraries *libraries,
                         const char *name, struct traits *traits)
{
    name = intern_keep(&table->strings, name);
    const uint64_t key = (uintptr_t)name;
    if (idmap_get(&libraries->categories, key) == NONE)
        idmap_set(&libraries->categories, key, add_category(table, (struct category){name}));
    if (idmap_get(&libraries->frames, key) == NONE)
        idmap_set(&libraries->frames, key, frame_table_add(frames, add_bracketed(table, name)));
    traits->library = idmap_get(&libraries->categories, key);
    traits->background = idmap_get(&libraries->frames, key);
}

void traits_complete(struct routine_table *table)
{
    vec_reserve(&table->traits, table->routines.count - table->traits.count);
    while (table->traits.count < table->routines.count)
        vec_push(&table->traits, (struct traits){CAUSE_NONE, WAIT_NONE, NONE, NONE});
}

static bool measures_waiting(const struct profile *profile)
{
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        if (meaning_is_waiting(metric_meaning(profile, metric)))
            return true;
    return false;
}

void traits_assign(struct routine_table *table, struct frame_table *frames, size_t first,
                   const struct origins *origins)
{
    const bool has_waits = measures_waiting(table->frames[AFTER].profile);
    const bool of_threads = intern_find_text(&table->frames[AFTER].profile->strings, WAITS_FOR_KEY) != NONE;
    traits_complete(table);
    while (table->categories.count < FIXED_CATEGORIES)
        add_category(table, fixed_category(table->categories.count, of_threads));
    if (intern_find_text(&frames->profile->strings, UNLISTED_WAITS_COMMENT) != NONE)
        table->categories.items[FIRST_WAIT + WAIT_NONE].noun = "channel/select/running";
    add_backgrounds(table, frames);

    struct libraries libraries = {0};
    for (uint32_t i = FIXED_CATEGORIES; i < table->categories.count; i++)
        idmap_set(&libraries.categories, (uintptr_t)table->categories.items[i].noun, i);
    /* Routines are numbered in the order of their first frames. */
    size_t next = first;
    for (uint32_t frame = 0; frame < frames->profile->frames.count; frame++) {
        if (frames->routine_of.items[frame] != next)
            continue;
        struct routine *routine = &table->routines.items[next];
        struct traits *traits = &table->traits.items[next++];
        const struct origin origin = origins_of_frame(origins, frame);
        traits->is_wrapper = name_deferring_length(routine->name) > 0;
        if (!routine->synthetic)
            routine->owner = traits->is_wrapper && has_waits ? OWNER_RUNTIME : origin.owner;
        traits->cause = origin.cause;
        traits->is_unknown = text_equal(origin.library, ORIGIN_UNKNOWN);
        traits->wait = has_waits ? wait_of_function(routine->name) : WAIT_NONE;
        traits->is_plumbing = routine->owner == OWNER_RUNTIME || traits->is_wrapper ||
                              traits->wait != WAIT_NONE || origin.cause == CAUSE_CHANNELS_AND_LOCKS;
        if (origin.library && !traits->is_wrapper)
            join_library(table, frames, &libraries, origin.library, traits);
    }
    idmap_free(&libraries.frames);
    idmap_free(&libraries.categories);
}
