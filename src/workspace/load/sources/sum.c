#include "sum.h"

#include "fleet.h"
#include "ptui/analysis/query/metric.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/merge.h"
#include "ptui/profile/runs.h"
#include "ptui/profile/series.h"
#include "workspace/load/source_labels.h"

/* Mutex and block profiles have the same types, but their sum means nothing: each has its own pile. */
enum pile { PILE_USUAL, PILE_MUTEX, PILE_BLOCK, PILE_COUNT };

/* A run of the sources, summed by one thread. */
struct batch {
    struct member *members;
    const char *const *labels; /* by member, or NULL */
    size_t count;
    struct load_binaries binaries;
    struct task *task;
    struct merger *piles[PILE_COUNT];
    bool ok;
    struct error error;
};

static enum pile pile_of(const struct profile *profile)
{
    const enum meaning meaning = metric_meaning(profile, 0);
    return meaning == MEANS_MUTEX ? PILE_MUTEX : meaning == MEANS_BLOCK ? PILE_BLOCK : PILE_USUAL;
}

/* Frees the profile, which is NULL if getting it failed. */
static bool add_to_pile(struct merger **pile, struct profile *profile, struct error *error)
{
    if (profile && !*pile)
        *pile = merger_create();
    const bool ok = profile && merger_add(*pile, profile, error);
    profile_free(profile);
    return ok;
}

static bool pour(struct merger **into, struct merger **from, struct error *error)
{
    struct merger *poured = *from;
    *from = NULL;
    if (!*into)
        SWAP(struct merger *, *into, poured);
    return !poured || add_to_pile(into, merger_finish(poured, error), error);
}

static void sum_batch(void *argument)
{
    struct batch *batch = argument;
    batch->ok = true;
    for (size_t i = 0; i < batch->count && batch->ok; i++) {
        struct member *member = &batch->members[i];
        struct profile *profile = fleet_read(member, batch->binaries, batch->task, &batch->error);
        if (member->failure || member->is_repeat)
            continue;
        const enum pile pile = profile ? pile_of(profile) : PILE_USUAL;
        member->is_block = pile == PILE_BLOCK;
        if (profile && member->run == NONE)
            series_begin(profile);
        if (profile && batch->labels)
            source_labels_add(profile, batch->labels[i]);
        if (profile && member->run != NONE)
            runs_mark(profile, member->run);
        batch->ok = add_to_pile(&batch->piles[pile], profile, &batch->error);
    }
}

/* Gives both kinds' metrics to the profile, with its own values under its kind's name. */
static struct profile *widen(struct profile *profile, enum pile pile)
{
    static const char *const prefixes[] = {MUTEX_METRIC_PREFIX, BLOCK_METRIC_PREFIX};
    if (profile)
        profile_widen_metrics(profile, prefixes, COUNT_OF(prefixes), pile == PILE_BLOCK ? 1 : 0);
    return profile;
}

/* Leaves everything on the usual pile. */
static bool join_piles(struct merger **piles, struct error *error)
{
    if (!piles[PILE_MUTEX] || !piles[PILE_BLOCK])
        return pour(&piles[PILE_USUAL], &piles[piles[PILE_MUTEX] ? PILE_MUTEX : PILE_BLOCK], error);
    struct profile *undecided = piles[PILE_USUAL] ? merger_finish(piles[PILE_USUAL], error) : NULL;
    bool ok = !piles[PILE_USUAL] || undecided;
    piles[PILE_USUAL] = NULL;
    for (enum pile pile = PILE_MUTEX; ok && pile <= PILE_BLOCK; pile++) {
        ok = add_to_pile(&piles[PILE_USUAL], widen(merger_finish(piles[pile], error), pile), error);
        piles[pile] = NULL;
    }
    if (ok && undecided && profile_sample_count(undecided))
        ok = error_set(error, "%s: cannot be merged with mutex and block profiles, as it is neither",
                       undecided->name);
    profile_free(undecided);
    return ok;
}

/* The piles are poured in the order of the sources, so the sum does not depend on which arrived first. */
static struct profile *sum_members(struct member *members, const char *const *labels, size_t count,
                                   struct load_binaries binaries, struct task *task, struct error *error)
{
    const size_t cores = task_parts_for(SIZE_MAX), parts = count / 2 < cores ? count / 2 : cores;
    struct batch batches[TASK_MAX_PARTS] = {{0}};
    for (size_t i = 0; i < parts; i++) {
        const size_t first = count * i / parts;
        batches[i] = (struct batch){members + first, labels ? labels + first : NULL,
                                    count * (i + 1) / parts - first, binaries, task};
    }
    task_run_parts(sum_batch, batches, parts, sizeof *batches);

    struct merger *piles[PILE_COUNT] = {NULL};
    bool ok = true;
    for (size_t i = 0; i < parts; i++) {
        if (ok && !batches[i].ok) {
            *error = batches[i].error;
            ok = false;
        }
        for (enum pile pile = 0; pile < PILE_COUNT; pile++) {
            ok = ok && pour(&piles[pile], &batches[i].piles[pile], error);
            merger_abandon(batches[i].piles[pile]);
        }
    }
    struct profile *sum = NULL;
    if (ok && fleet_check(members, count, task, error) && join_piles(piles, error)) {
        sum = merger_finish(piles[PILE_USUAL], error);
        piles[PILE_USUAL] = NULL;
    }
    for (enum pile pile = 0; pile < PILE_COUNT; pile++)
        merger_abandon(piles[pile]);
    return sum;
}

struct profile *sum_load(const char *const *sources, size_t count, const char **label_key, bool as_runs,
                         struct load_binaries binaries, struct task *task, struct error *error)
{
    if (count == 1) {
        struct profile *profile = load_profile_with(sources[0], binaries, task, error);
        if (profile && as_runs)
            vec_push(&profile->runs.were_read, true);
        return profile;
    }
    binaries.http.is_one_of_many = true;
    binaries.naming = NULL; /* it serves one thread at a time */
    struct arena texts = {0};
    const char **labels = source_labels_choose(sources, count, &texts);
    struct member *members = fleet_create(sources, labels, count);
    for (size_t i = 0; i < count; i++)
        members[i].run = as_runs ? (uint32_t)i : NONE;
    struct profile *sum = fleet_fetch(members, count, binaries, task, error)
                              ? sum_members(members, label_key ? labels : NULL, count, binaries, task, error)
                              : NULL;
    if (sum)
        series_settle(sum);
    if (sum && label_key)
        *label_key = source_labels_settle(sum);
    if (sum)
        fleet_describe(members, count, sum);
    for (size_t i = 0; sum && as_runs && i < count; i++)
        vec_push(&sum->runs.were_read, !members[i].failure && !members[i].is_repeat);
    fleet_free(members, count);
    free(labels);
    arena_free(&texts);
    return sum;
}

bool sum_check_comparable(const struct profile *subject, const struct profile *base, struct error *error)
{
    const enum pile own = pile_of(subject), theirs = pile_of(base);
    if (own != PILE_USUAL && theirs != PILE_USUAL && own != theirs)
        return error_set(
            error,
            "cannot compare %s, a mutex profile, with %s, a block profile: one has the stacks of those who "
            "held locks, the other of those who waited. Name both as sources to see them side by side",
            (own == PILE_MUTEX ? subject : base)->name, (own == PILE_MUTEX ? base : subject)->name);
    return profile_check_compatible(base, subject, "compare", error);
}
