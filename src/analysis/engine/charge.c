/* What a sample was for, told from the frames below the user's. */
#include "engine.h"
#include "ptui/profile/waiting.h"
#include "ptui/runtimes/thread_waits.h"

/* The frames from a sample's leaf up to the first of the user's, whatever the filters hide. */
struct descent {
    bool reaches_user, starts_in_user;
    enum cause cause;
    enum wait wait;
    const struct traits *library; /* the outermost that is known */
};

static void take_in(struct descent *descent, const struct traits *traits)
{
    descent->starts_in_user = false;
    descent->cause = traits->cause < descent->cause ? traits->cause : descent->cause;
    /* The innermost reason is the true one: a lock can be waited for inside Cond.Wait. */
    if (descent->wait >= WAIT_UNKNOWN && traits->wait < descent->wait)
        descent->wait = traits->wait;
    if (traits->library != NONE && !(traits->is_unknown && descent->library))
        descent->library = traits;
}

static struct descent climb(const struct result *result, const struct side *side, uint32_t sample)
{
    const struct index_run locations = stack_of(side->profile, sample);
    struct descent descent = {.starts_in_user = true, .cause = CAUSE_NONE, .wait = WAIT_NONE};
    for (size_t at = 0; at < locations.count; at++) {
        const uint32_t *starts = side->profile->frame_starts.items + locations.items[at];
        for (uint32_t frame = starts[0]; frame < starts[1]; frame++) {
            descent.reaches_user = !(side->frame_flags[frame] & FRAME_FOREIGN);
            if (descent.reaches_user)
                return descent;
            take_in(&descent, &result->table->traits.items[side->routine_of[frame]]);
        }
    }
    return descent;
}

uint32_t sample_background(const struct result *result, const struct side *side, uint32_t sample)
{
    const struct descent descent = climb(result, side, sample);
    if (descent.reaches_user || descent.starts_in_user)
        return side_own_frame(side, FRAME_ALL_HIDDEN);
    return descent.library ? descent.library->background : side->table->background_of_cause[descent.cause];
}

/* A dump hides the runtime's frames, but states what they would have shown. */
static enum wait stated_wait(const struct profile *profile, uint32_t sample)
{
    const char *state = profile_label_text(profile, profile->label_sets.items[sample], GOROUTINE_STATE_KEY);
    return state ? wait_of_state(state) : WAIT_NONE;
}

/* Returns what a measured wait was for; WAIT_NONE for time spent running. */
static enum wait measured_wait(const struct result *result, const struct side *side, uint32_t sample)
{
    const uint32_t set = side->profile->label_sets.items[sample];
    const enum wait labelled = thread_wait_of_labels(side->profile, set);
    const char *state =
        labelled == WAIT_NONE ? profile_label_text(side->profile, set, GOROUTINE_STATE_KEY) : NULL;
    if (!state || text_equal(state, THREAD_RUNNING))
        return labelled;
    if (text_is_one_of(state, "runnable preempted"))
        return WAIT_CPU;
    const enum wait shown = climb(result, side, sample).wait, stated = wait_of_state(state);
    return shown < WAIT_UNKNOWN ? shown : stated;
}

uint32_t sample_category(const struct result *result, const struct side *side, uint32_t sample)
{
    const enum meaning meaning = result->summary.meaning;
    const enum wait measured =
        meaning == MEANS_OFF_CPU || meaning == MEANS_WALL ? measured_wait(result, side, sample) : WAIT_NONE;
    if (measured != WAIT_NONE)
        return FIRST_WAIT + measured;
    struct descent descent = climb(result, side, sample);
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

/* A goroutine's stack does not show whether it waits for work or for an answer. */
static enum bearing sample_bearing(const struct result *result, const struct side *side, uint32_t sample)
{
    const uint32_t set = side->profile->label_sets.items[sample];
    if (thread_wait_of_labels(side->profile, set) != WAIT_NONE)
        return thread_bearing_of_labels(side->profile, set);
    const enum wait wait = measured_wait(result, side, sample);
    return wait == WAIT_IDLE                           ? BEARING_IDLE
           : wait >= WAIT_RECEIVE && wait <= WAIT_COND ? BEARING_DEPENDENT
                                                       : BEARING_DIRECT;
}

void filter_bearings(struct result *result)
{
    const unsigned dropped = result->summary.query.filters.dropped_bearings;
    for (struct side *side = result->sides; dropped && side < result->sides + result->side_count; side++)
        for (uint32_t sample = 0; sample < profile_sample_count(side->profile); sample++)
            if (side->standing[sample] == SAMPLE_KEPT && dropped >> sample_bearing(result, side, sample) & 1)
                side->standing[sample] = SAMPLE_FILTERED;
}
