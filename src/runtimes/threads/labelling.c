/* Labelling waits. No stack says whether a thread had nothing to do or was held up, so idleness is inferred
 * from where in its thread a wait stands, and from what the main thread did meanwhile. */
#include "frames.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/waiting.h"
#include "words.h"

/* The share of a recording from which a thread did nothing else. */
static const double throughout = 0.9;

struct thread {
    uint32_t main; /* that of its process; NONE if it has no samples */
    bool is_main;
    uint32_t fewest_callers; /* of its waits that may be for work */
    double waits[WAIT_NONE]; /* nanoseconds blocked */
};

struct labelling {
    struct profile *profile;
    uint32_t metric;
    VEC(struct thread) threads;
    uint32_t *thread_of;      /* by set of labels; NONE unless it is of a wait that is still to be labelled */
    struct stack_wait *waits; /* by sample */
};

/* Whether it is how a worker usually waits for its next job. */
static bool may_be_for_work(enum wait wait)
{
    return wait == WAIT_COND || wait == WAIT_EVENTS;
}

static bool is_unlabelled_wait(const struct profile *profile, uint32_t set)
{
    const char *state = profile_label_text(profile, set, THREAD_STATE_KEY);
    return state && text_is_one_of(state, THREAD_PREEMPTED " " THREAD_BLOCKED " " THREAD_UNSEEN) &&
           profile_label_text(profile, set, "tid") && !profile_label_text(profile, set, WAITS_FOR_KEY);
}

static uint64_t id_of(const struct profile *profile, uint32_t set, const char *key)
{
    const char *text = profile_label_text(profile, set, key);
    int64_t id = 0;
    return text && text_to_integer(text, &id) ? (uint64_t)id : 0;
}

/* Where the text gave no process ids, the thread with the least id is taken for the main one. */
static void find_threads(struct labelling *labelling)
{
    const struct profile *profile = labelling->profile;
    const uint32_t sets = profile_label_set_count(profile);
    struct idmap by_tid = {0};
    uint64_t least = UINT64_MAX;
    vec_reserve(&labelling->threads, 1);
    for (uint32_t set = 0; set < sets; set++) {
        const uint64_t tid = id_of(profile, set, "tid");
        if (!tid)
            continue;
        least = tid < least ? tid : least;
        if (idmap_add(&by_tid, tid, (uint32_t)labelling->threads.count) == labelling->threads.count)
            vec_push(&labelling->threads, (struct thread){.main = NONE, .fewest_callers = NONE});
    }
    for (uint32_t set = 0; set < sets; set++) {
        const uint64_t tid = id_of(profile, set, "tid"), pid = id_of(profile, set, "pid");
        if (!tid || !is_unlabelled_wait(profile, set))
            continue;
        labelling->thread_of[set] = idmap_get(&by_tid, tid);
        struct thread *thread = &labelling->threads.items[labelling->thread_of[set]];
        thread->is_main = tid == (pid ? pid : least);
        thread->main = idmap_get(&by_tid, pid ? pid : least);
    }
    idmap_free(&by_tid);
}

static void read_waits(struct labelling *labelling)
{
    const struct profile *profile = labelling->profile;
    struct wait_reader reader = {profile};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        const uint32_t set = profile->label_sets.items[sample];
        if (labelling->thread_of[set] == NONE)
            continue;
        const struct stack_wait found = labelling->waits[sample] =
            text_equal(profile_label_text(profile, set, THREAD_STATE_KEY), THREAD_PREEMPTED)
                ? (struct stack_wait){WAIT_CPU, 0}
                : wait_reader_read(&reader, sample);
        struct thread *thread = &labelling->threads.items[labelling->thread_of[set]];
        thread->waits[found.wait] += (double)profile_value(profile, sample, labelling->metric);
        if (may_be_for_work(found.wait) && found.callers < thread->fewest_callers)
            thread->fewest_callers = found.callers;
    }
    wait_reader_free(&reader);
}

/* Whether the main thread was about its own business, so that it did not wait for a thread that waits so. */
static bool is_self_sufficient(const struct thread *main, enum wait other, double duration)
{
    double passive = main->waits[WAIT_CONNECTION] + main->waits[WAIT_SIGNAL] + main->waits[WAIT_FUTEX] +
                     main->waits[WAIT_POLL] + main->waits[WAIT_UNKNOWN];
    for (enum wait wait = 0; wait < WAIT_NONE; wait++)
        passive += wait_is_dependent(wait) ? main->waits[wait] : 0;
    return passive < duration / 2 && main->waits[other] < throughout * duration;
}

static bool is_idle(const struct labelling *labelling, const struct thread *thread, struct stack_wait found)
{
    const enum wait wait = found.wait;
    if (wait == WAIT_IDLE || wait == WAIT_CONNECTION || wait == WAIT_SIGNAL)
        return true;
    if (thread->is_main || wait == WAIT_CPU || wait == WAIT_DISK || wait == WAIT_LOCK ||
        wait == WAIT_KERNEL_LOCK)
        return false;
    /* A worker's loop waits for jobs, and what a job waits for lies deeper. */
    if (may_be_for_work(wait))
        return found.callers == thread->fewest_callers;
    const double duration = (double)labelling->profile->duration_nanos;
    if (duration <= 0 || thread->waits[wait] < throughout * duration)
        return false;
    return thread->main == NONE ||
           is_self_sufficient(&labelling->threads.items[thread->main], wait, duration);
}

static uint32_t add_set(struct builder *builder, uint32_t set, enum wait wait, bool is_of_idle)
{
    struct profile *profile = builder->profile;
    const uint32_t state = profile_intern(profile, THREAD_STATE_KEY);
    for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1]; at++) {
        struct label label = profile->labels.items[at];
        /* Linux before 4.17 does not say which switches were preemptions. */
        if (label.key == state && (is_of_idle || wait == WAIT_CPU))
            label.text = profile_intern(profile, is_of_idle ? THREAD_IDLE : THREAD_PREEMPTED);
        builder_push_label(builder, label);
    }
    builder_push_text_label(builder, WAITS_FOR_KEY, profile_intern(profile, thread_wait_words(wait).noun));
    return builder_end_labels(builder);
}

static void relabel(struct labelling *labelling)
{
    struct profile *profile = labelling->profile;
    struct builder builder = {profile};
    struct idmap made = {0};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        uint32_t *set = &profile->label_sets.items[sample];
        if (labelling->thread_of[*set] == NONE)
            continue;
        const struct stack_wait found = labelling->waits[sample];
        const bool idles = is_idle(labelling, &labelling->threads.items[labelling->thread_of[*set]], found);
        const uint64_t key = idmap_pair(*set, 2 * (uint32_t)found.wait + idles);
        if (idmap_get(&made, key) == NONE)
            idmap_set(&made, key, add_set(&builder, *set, found.wait, idles));
        *set = idmap_get(&made, key);
    }
    idmap_free(&made);
    builder_free(&builder);
}

void thread_waits_label(struct profile *profile)
{
    struct labelling labelling = {profile, profile_find_metric(profile, METRIC_OFF_CPU)};
    if (labelling.metric == NONE || intern_find_text(&profile->strings, "tid") == NONE)
        return;
    labelling.thread_of = memory_indexes(profile_label_set_count(profile));
    labelling.waits = memory_zeroed(profile_sample_count(profile), sizeof *labelling.waits);
    find_threads(&labelling);
    read_waits(&labelling);
    relabel(&labelling);
    vec_free(&labelling.threads);
    free(labelling.thread_of);
    free(labelling.waits);
}
