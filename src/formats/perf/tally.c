#include "tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ptui/profile/waiting.h"

static void push_number_label(struct builder *builder, const char *key, int64_t number)
{
    char digits[24];
    if (number >= 0 && snprintf(digits, sizeof digits, "%" PRId64, number) > 0)
        builder_push_text_label(builder, key, profile_intern(builder->profile, digits));
}

static uint32_t label_set_of(struct perf_profile *perf, const struct owner *owner)
{
    if (perf->last_label_set != NONE && memcmp(owner, &perf->last_owner, sizeof *owner) == 0)
        return perf->last_label_set;
    const uint32_t id = intern_add(&perf->owners, owner, sizeof *owner);
    if (id == perf->label_sets.count) {
        builder_push_text_label(perf->builder, "process", owner->process);
        push_number_label(perf->builder, "pid", owner->pid);
        builder_push_text_label(perf->builder, "thread", owner->thread);
        push_number_label(perf->builder, "tid", owner->tid);
        push_number_label(perf->builder, "cpu", owner->cpu);
        builder_push_text_label(perf->builder, THREAD_STATE_KEY, (uint32_t)owner->state);
        vec_push(&perf->label_sets, builder_end_labels(perf->builder));
    }
    perf->last_owner = *owner;
    perf->last_label_set = perf->label_sets.items[id];
    return perf->last_label_set;
}

uint32_t tally_add(struct perf_profile *perf, uint32_t group, const struct owner *owner,
                   struct builder_stack stack, uint64_t period)
{
    const int64_t values[VALUE_COUNT] = {[SAMPLES] = 1, [PERIODS] = (int64_t)period};
    return builder_sum_sample(perf->builder, &(struct builder_sample){stack, values, VALUE_COUNT,
                                                                      label_set_of(perf, owner), group});
}

void tally_cover(struct perf_profile *perf, uint64_t time)
{
    perf->earliest = time < perf->earliest ? time : perf->earliest;
    perf->latest = time > perf->latest ? time : perf->latest;
}

bool *tally_find_idle_task(const struct perf_profile *perf)
{
    bool *is_idle = memory_zeroed(profile_label_set_count(perf->profile), sizeof *is_idle);
    for (uint32_t id = 0; id < perf->label_sets.count; id++) {
        struct owner owner;
        memcpy(&owner, intern_text(&perf->owners, id), sizeof owner);
        is_idle[perf->label_sets.items[id]] = !owner.tid;
    }
    return is_idle;
}
