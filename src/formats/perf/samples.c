/* Taking events and their samples. */
#include "ptui/base/text.h"
#include "ptui/profile/events.h"
#include "ptui/profile/waiting.h"
#include "switches.h"

struct perf_profile *perf_profile_create(struct builder *builder)
{
    struct perf_profile *perf = memory_zeroed(1, sizeof *perf);
    perf->builder = builder;
    perf->profile = builder->profile;
    perf->last_label_set = NONE;
    perf->earliest = UINT64_MAX;
    return perf;
}

static enum event_role role_of(const char *text)
{
    const struct event_name name = event_name_parse(text, strlen(text));
    if (text_among("cycles cpu-cycles ref-cycles", name.base, name.length))
        return ROLE_CYCLES;
    if (text_among("cs context-switches sched:sched_switch", name.base, name.length))
        return ROLE_SWITCH;
    return event_is_clock(name) ? ROLE_CLOCK : event_is_off_cpu(name) ? ROLE_OFF_CPU : ROLE_OTHER;
}

uint32_t perf_profile_add_event(struct perf_profile *perf, const char *name, uint64_t frequency)
{
    vec_push(&perf->events, (struct event){.first_metric = NONE, .frequency = frequency});
    perf_profile_rename_event(perf, (uint32_t)perf->events.count - 1, name);
    return (uint32_t)perf->events.count - 1;
}

void perf_profile_rename_event(struct perf_profile *perf, uint32_t event, const char *name)
{
    perf->events.items[event].role = role_of(name);
    perf->events.items[event].name = profile_intern(perf->profile, name);
}

static void keep_time(struct perf_profile *perf, const struct perf_profile_sample *sample, uint32_t index)
{
    struct event *event = &perf->events.items[sample->event];
    struct times *times = &perf->profile->times;
    if (!is_real_time(sample->time)) {
        event->lacks_times = true;
        while (perf->untimed.count <= index)
            vec_push(&perf->untimed, 0);
        perf->untimed.items[index] += sample->period ? sample->period : 1;
        return;
    }
    tally_cover(perf, sample->time);
    /* The record of a single long wait is written as that ends. */
    if (event->role == ROLE_OFF_CPU && sample->period < sample->time)
        times_add_lasting(
            times, 0, index,
            (struct time_interval){(int64_t)(sample->time - sample->period), (int64_t)sample->time});
    else
        times_add_instant(times, 0, index, (int64_t)sample->time, sample->period);
}

void perf_profile_add_sample(struct perf_profile *perf, const struct perf_profile_sample *sample)
{
    struct event *event = &perf->events.items[sample->event];
    struct owner owner = owner_of(sample);
    if (event->role == ROLE_OFF_CPU)
        owner.state = profile_intern(perf->profile, THREAD_BLOCKED);
    /* A sum can overflow only if its event's does, which is noticed below. */
    const uint32_t index = tally_add(perf, sample->event, &owner, sample->stack, sample->period);
    if (!event->samples++)
        event->first_period = sample->period;
    event->period_varies |= sample->period != event->first_period;
    event->periods += sample->period;
    event->overflows |= sample->period > INT64_MAX || event->periods > INT64_MAX;
    perf->sample_count++;
    perf->shows_running |= (event->role == ROLE_CLOCK || event->role == ROLE_CYCLES) && sample->period;
    if (index != NONE)
        keep_time(perf, sample, index);
    /* A member of a group has the stack of its leader's sample, which need not be that of a switch. */
    const bool is_switch = sample->is_switch || (event->role == ROLE_SWITCH && !sample->is_of_member);
    if ((is_switch || perf->switches.are_recorded) && event->role != ROLE_OFF_CPU &&
        is_real_time(sample->time))
        switches_see_sample(perf, sample, is_switch);
}

void perf_profile_add_wait_stack(struct perf_profile *perf, const struct perf_profile_sample *sample)
{
    switches_see_sample(perf, sample, true);
}

uint64_t perf_profile_sample_count(const struct perf_profile *perf)
{
    return perf->sample_count;
}

void perf_profile_add_lost(struct perf_profile *perf, uint64_t count)
{
    perf->lost = count > INT64_MAX - perf->lost ? INT64_MAX : perf->lost + count;
}

void perf_profile_mark_loss(struct perf_profile *perf)
{
    perf->switches.losses++;
}

void perf_profile_mark_whole_run(struct perf_profile *perf)
{
    perf->is_whole_run = true;
}

void perf_profile_mark_live(struct perf_profile *perf)
{
    perf->is_live = true;
}

void perf_profile_free(struct perf_profile *perf)
{
    if (!perf)
        return;
    vec_free(&perf->events);
    vec_free(&perf->label_sets);
    vec_free(&perf->untimed);
    intern_free(&perf->owners);
    switches_free(&perf->switches);
    free(perf);
}
