/* What a sample was for, told from the frames below the user's. */
#include "analysis/query/label_test.h"
#include "engine.h"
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
    const uint32_t set = profile->label_sets.items[sample];
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++)
        if (text_equal(profile_text(profile, label->key), GOROUTINE_STATE_KEY))
            return wait_of_state(profile_text(profile, label->text));
    return WAIT_NONE;
}

uint32_t sample_category(const struct result *result, const struct side *side, uint32_t sample)
{
    const enum meaning meaning = result->summary.meaning;
    const enum wait labelled =
        meaning == MEANS_OFF_CPU || meaning == MEANS_WALL
            ? thread_wait_of_labels(side->profile, side->profile->label_sets.items[sample])
            : WAIT_NONE;
    if (labelled != WAIT_NONE)
        return FIRST_WAIT + labelled;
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
