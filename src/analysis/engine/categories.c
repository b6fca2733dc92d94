/* What a sample was for, told from the frames below the user's. */
#include "analysis/query/label_test.h"
#include "engine.h"
#include "ptui/base/text.h"
#include "ptui/profile/settle.h"

/* The result's categories begin with these. Libraries follow. */
enum { FIRST_WAIT = CAUSE_NONE + 1, OWN_CODE = FIRST_WAIT + WAIT_NONE + 1, FIXED_CATEGORIES };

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

static uint32_t add_bracketed(struct result *result, const char *noun)
{
    struct buffer name = {0};
    buffer_format(&name, "[%s]", noun);
    const uint32_t routine = routine_add_own(result, name.bytes);
    buffer_free(&name);
    return routine;
}

static uint32_t add_category(struct result *result, struct category category)
{
    category.routine = NONE;
    if (result->categories.count != OWN_CODE) {
        category.routine = add_bracketed(result, category.noun);
        result->routines.items[category.routine].is_cause = true;
    }
    vec_push(&result->categories, category);
    return (uint32_t)result->categories.count - 1;
}

static void add_backgrounds(struct result *result, struct side *side)
{
    for (enum cause cause = 0; cause <= CAUSE_NONE; cause++) {
        const char *name = cause == CAUSE_GC             ? "background GC"
                           : cause == CAUSE_SCHEDULER    ? "scheduler"
                           : cause == CAUSE_SYSTEM_CALLS ? "system calls"
                                                         : "runtime";
        side->background_of_cause[cause] = side_add_frame(side, add_bracketed(result, name));
    }
}

struct libraries {
    struct idmap categories, frames; /* by name */
};

static void join_library(struct result *result, struct side *side, struct libraries *libraries,
                         const char *name, struct role *role)
{
    name = intern_keep(&result->strings, name);
    const uint64_t key = (uintptr_t)name;
    if (idmap_get(&libraries->categories, key) == NONE)
        idmap_set(&libraries->categories, key, add_category(result, (struct category){name}));
    if (idmap_get(&libraries->frames, key) == NONE && result->summary.query.mine)
        idmap_set(&libraries->frames, key, side_add_frame(side, add_bracketed(result, name)));
    role->library = idmap_get(&libraries->categories, key);
    role->background = idmap_get(&libraries->frames, key);
}

void roles_assign(struct result *result, struct side *side, const struct origins *origins)
{
    const size_t recorded = result->routines.count;
    while (result->roles.count < recorded)
        vec_push(&result->roles, (struct role){CAUSE_NONE, WAIT_NONE, NONE, NONE, false});
    while (result->categories.count < FIXED_CATEGORIES)
        add_category(result, fixed_categories[result->categories.count]);
    if (intern_find_text(&side->profile->strings, UNLISTED_WAITS_COMMENT) != NONE)
        result->categories.items[FIRST_WAIT + WAIT_NONE].noun = "channel/select/running";
    if (result->summary.query.mine)
        add_backgrounds(result, side);

    struct libraries libraries = {0};
    for (uint32_t i = FIXED_CATEGORIES; i < result->categories.count; i++)
        idmap_set(&libraries.categories, (uintptr_t)result->categories.items[i].noun, i);
    bool *done = memory_zeroed(recorded, sizeof *done);
    for (uint32_t frame = 0; frame < side->profile->frames.count; frame++) {
        const uint32_t index = side->routine_of.items[frame];
        if (done[index])
            continue;
        done[index] = true;
        struct routine *routine = &result->routines.items[index];
        struct role *role = &result->roles.items[index];
        const struct origin origin = origins_of_frame(origins, frame);
        /* The wrapper's cost belongs to the function that deferred the call, which is its caller. */
        const bool is_wrapper = name_deferring_length(routine->name) > 0;
        routine->owner = is_wrapper ? OWNER_RUNTIME : routine->owner;
        role->cause = origin.cause;
        role->is_unknown = text_equal(origin.library, ORIGIN_UNKNOWN);
        role->wait =
            meaning_is_waiting(result->summary.meaning) ? wait_of_function(routine->name) : WAIT_NONE;
        role->is_plumbing = routine->owner == OWNER_RUNTIME || role->wait != WAIT_NONE ||
                            origin.cause == CAUSE_CHANNELS_AND_LOCKS;
        if (origin.library && !is_wrapper)
            join_library(result, side, &libraries, origin.library, role);
    }
    free(done);
    idmap_free(&libraries.frames);
    idmap_free(&libraries.categories);
}

/* The frames from a sample's leaf up to the first of the user's, whatever the filters hide. */
struct descent {
    bool reaches_user, starts_in_user;
    enum cause cause;
    enum wait wait;
    const struct role *library; /* the outermost that is known */
};

static void take_in(struct descent *descent, const struct role *role)
{
    descent->starts_in_user = false;
    descent->cause = role->cause < descent->cause ? role->cause : descent->cause;
    /* The innermost reason is the true one: a lock can be waited for inside Cond.Wait. */
    if (descent->wait >= WAIT_UNKNOWN && role->wait < descent->wait)
        descent->wait = role->wait;
    if (role->library != NONE && !(role->is_unknown && descent->library))
        descent->library = role;
}

static struct descent climb(const struct result *result, const struct side *side, uint32_t sample)
{
    const struct index_run locations = stack_of(side->profile, sample);
    struct descent descent = {.starts_in_user = true, .cause = CAUSE_NONE, .wait = WAIT_NONE};
    for (size_t at = 0; at < locations.count; at++) {
        const uint32_t *starts = side->profile->frame_starts.items + locations.items[at];
        for (uint32_t frame = starts[0]; frame < starts[1]; frame++) {
            descent.reaches_user = side_routine(result, side, frame)->owner == OWNER_USER;
            if (descent.reaches_user)
                return descent;
            take_in(&descent, &result->roles.items[side->routine_of.items[frame]]);
        }
    }
    return descent;
}

uint32_t roles_background(const struct result *result, const struct side *side, uint32_t sample)
{
    const struct descent descent = climb(result, side, sample);
    if (descent.reaches_user || descent.starts_in_user)
        return side_own_frame(side, FRAME_ALL_HIDDEN);
    return descent.library ? descent.library->background : side->background_of_cause[descent.cause];
}

/* A dump hides the runtime's frames, but states what they would have shown. */
static enum wait stated_wait(const struct profile *profile, uint32_t sample)
{
    const uint32_t set = profile->label_sets.items[sample];
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++)
        if (text_equal(profile_text(profile, label->key), GOROUTINE_STATE_KEY))
            return wait_of_state(profile_text(profile, label->text));
    return WAIT_NONE;
}

uint32_t roles_category(const struct result *result, const struct side *side, uint32_t sample)
{
    struct descent descent = climb(result, side, sample);
    const enum meaning meaning = result->summary.meaning;
    if (meaning == MEANS_GOROUTINES && descent.wait >= WAIT_UNKNOWN) {
        const enum wait stated = stated_wait(side->profile, sample);
        descent.wait = stated < descent.wait ? stated : descent.wait;
    }
    /* Only names show that a goroutine is running. */
    const bool is_nameless = !descent.reaches_user && descent.library && descent.library->is_unknown;
    const bool may_run = meaning == MEANS_GOROUTINES && !is_nameless;
    if (meaning_is_waiting(meaning))
        return FIRST_WAIT + (descent.wait != WAIT_NONE || may_run ? descent.wait : WAIT_UNKNOWN);
    if (descent.starts_in_user)
        return OWN_CODE;
    return descent.cause == CAUSE_NONE && descent.library ? descent.library->library : descent.cause;
}
