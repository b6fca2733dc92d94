#include "wall.h"

#include "ptui/base/text.h"
#include "ptui/base/units.h"
#include "ptui/profile/events.h"
#include "ptui/profile/waiting.h"

/* Returns the first event with that role and with periods, or NONE. Types of core count as their sum. */
static uint32_t find_event(const struct perf_profile *perf, enum event_role role)
{
    for (uint32_t i = 0; i < perf->events.count; i++) {
        const struct event *event = &perf->events.items[i];
        if (event->role == role && event->periods)
            return event->sum ? event->sum : i;
    }
    return NONE;
}

static bool is_in_group(const struct perf_profile *perf, uint32_t sample, uint32_t group)
{
    const uint32_t own = builder_group(perf->builder, sample);
    return own == group ||
           (own < perf->events.count && perf->events.items[own].sum && perf->events.items[own].sum == group);
}

/* The profile's values are still the sums. */
static double sum_periods(const struct perf_profile *perf, uint32_t group)
{
    const struct profile *profile = perf->profile;
    bool *is_idle = tally_find_idle_task(perf);
    double sum = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        if (is_in_group(perf, sample, group) && !is_idle[profile->label_sets.items[sample]])
            sum += (double)profile->values.items[(size_t)sample * VALUE_COUNT + PERIODS];
    free(is_idle);
    return sum;
}

/* Cycles share out the time that the switches measured or, without those, stand for their rate's interval. */
static struct wall_plan plan_running(const struct perf_profile *perf)
{
    const uint32_t clock = find_event(perf, ROLE_CLOCK), cycles = find_event(perf, ROLE_CYCLES);
    if (clock != NONE)
        return (struct wall_plan){.running = clock, PERIODS, 1};
    if (cycles == NONE)
        return (struct wall_plan){.running = perf->switches.are_recorded ? GROUP_RUNS : NONE, PERIODS, 1};
    const double periods = perf->switches.are_recorded ? sum_periods(perf, cycles) : 0;
    if (periods > 0)
        return (struct wall_plan){.running = cycles, PERIODS, (double)perf->switches.ran / periods};
    const uint64_t frequency = perf->events.items[cycles].frequency;
    return frequency ? (struct wall_plan){.running = cycles, SAMPLES, 1e9 / (double)frequency}
                     : (struct wall_plan){.running = NONE};
}

static uint32_t add_metric(struct profile *profile, const char *type, enum meaning meaning)
{
    profile_add_known_metric(profile, type, "nanoseconds", meaning);
    return (uint32_t)profile->metrics.count - 1;
}

struct wall_plan wall_add_metrics(struct perf_profile *perf)
{
    const struct switches *switches = &perf->switches;
    struct wall_plan plan = plan_running(perf);
    /* Where both tell of the same waits, switches tell more, unless they have no stacks. */
    plan.waits = find_event(perf, ROLE_OFF_CPU);
    if (switches->are_recorded && (plan.waits == NONE || switches->stackless < switches->waited))
        plan.waits = GROUP_WAITS;
    plan.off_cpu = plan.waits == NONE ? NONE : add_metric(perf->profile, METRIC_OFF_CPU, MEANS_OFF_CPU);
    plan.wall = plan.waits == NONE || plan.running == NONE
                    ? NONE
                    : add_metric(perf->profile, METRIC_WALL, MEANS_WALL);
    return plan;
}

bool wall_set_values(struct perf_profile *perf, const struct wall_plan *plan, const int64_t *sums)
{
    struct profile *profile = perf->profile;
    if (plan->waits == NONE)
        return true;
    bool *is_idle = tally_find_idle_task(perf);
    bool fits = perf->switches.waited <= INT64_MAX && perf->switches.ran <= INT64_MAX;
    for (uint32_t sample = 0; fits && sample < profile_sample_count(profile); sample++) {
        int64_t *row = profile->values.items + sample * profile->metrics.count, nanos = 0;
        const int64_t *sum = sums + (size_t)sample * VALUE_COUNT;
        if (is_in_group(perf, sample, plan->waits))
            nanos = row[plan->off_cpu] = sum[PERIODS];
        else if (is_in_group(perf, sample, plan->running) && !is_idle[profile->label_sets.items[sample]])
            fits = unit_scale(sum[plan->value], plan->nanos, &nanos);
        if (plan->wall != NONE)
            row[plan->wall] = nanos;
    }
    free(is_idle);
    return fits;
}

static struct numeral in_words(uint64_t nanos)
{
    return unit_for_people((int64_t)nanos, unit_parse("ns"));
}

static void note_presence(const struct perf_profile *perf, const struct wall_plan *plan)
{
    const struct event *summed = plan->waits == GROUP_WAITS ? NULL : &perf->events.items[plan->waits];
    const uint64_t waited = summed ? summed->periods : perf->switches.waited;
    if (waited && (summed ? summed->samples : 0) < perf->sample_count)
        profile_add_note(
            perf->profile, "off-cpu",
            "%s has off-CPU time too: its threads were %s for %s in all. To see where they waited, "
            "press m or give --sample_index=" METRIC_OFF_CPU "%s.",
            perf->profile->name, summed ? "asleep" : "off a CPU", in_words(waited).text,
            plan->wall == NONE ? "" : "; " METRIC_WALL " has both running and waiting");
    if (summed && summed->lacks_times && perf->profile->times.count)
        profile_add_note(perf->profile, "untimed-waits",
                         "perf record --off-cpu sums waits and does not say when they were, so the timeline "
                         "and ranges of time spread them evenly over the recording. To see when, record with "
                         "%s.",
                         RECORD_WAITS_COMMAND);
}

static void note_gaps(const struct perf_profile *perf)
{
    const struct switches *switches = &perf->switches;
    struct profile *profile = perf->profile;
    if (perf->is_live && switches->stackless > switches->waited / 10)
        profile_add_note(profile, "stackless-waits", "%s of the waiting in %s has no stack.",
                         in_words(switches->stackless).text, profile->name);
    else if (switches->waited && switches->stackless == switches->waited)
        profile_add_note(
            profile, "stackless-waits",
            "%s shows when threads waited, but not where. For stacks, record with %s, as root or "
            "with the sysctl kernel.perf_event_paranoid at 1 or less.",
            profile->name, RECORD_WAITS_COMMAND);
    else if (switches->stackless > switches->waited / 10)
        profile_add_note(profile, "stackless-waits",
                         "%s of the waiting in %s has no stack. A wait has none if it began before the "
                         "recording, or if perf did not sample its switch: -e cs/period=1/ samples them all.",
                         in_words(switches->stackless).text, profile->name);
    struct buffer text = {0};
    if (switches->broken)
        buffer_format(&text, " %s wait%s without an end %s left out.",
                      unit_grouped((int64_t)switches->broken).text, text_plural(switches->broken),
                      switches->broken == 1 ? "is" : "are");
    if (switches->across_losses)
        buffer_format(&text, " %s is in waits during which records were lost, so each may really be several.",
                      in_words(switches->across_losses).text);
    if (text.length)
        profile_add_note(profile, "lost-switches", "%s lacks some records of switches.%s%s", profile->name,
                         text.bytes,
                         perf->is_live ? ""
                                       : " Record again with a larger buffer (perf record "
                                         "-m 1024), or with -g in place of --call-graph dwarf.");
    buffer_free(&text);
}

static void state_cpu_use(const struct perf_profile *perf, const struct wall_plan *plan)
{
    const uint64_t start =
        perf->first_change && perf->first_change < perf->earliest ? perf->first_change : perf->earliest;
    const uint64_t end = perf->last_change > perf->latest ? perf->last_change : perf->latest;
    if (!perf->is_whole_run || plan->running >= perf->events.count || end <= start ||
        perf->lost > perf->sample_count / 10)
        return;
    const struct event *event = &perf->events.items[plan->running];
    const char *type = profile_text(perf->profile, event->name);
    const struct event_name name = event_name_parse(type, strlen(type));
    struct cpu_use use = {.elapsed = (int64_t)(end - start), .lacks_kernel = name.only_user};
    if (!name.only_kernel && unit_scale((int64_t)(plan->value == SAMPLES ? event->samples : event->periods),
                                        plan->nanos, &use.on_cpu))
        perf->profile->cpu_use = use;
}

void wall_describe(const struct perf_profile *perf, const struct wall_plan *plan)
{
    if (plan->waits != NONE)
        note_presence(perf, plan);
    if (plan->waits == GROUP_WAITS)
        note_gaps(perf);
    state_cpu_use(perf, plan);
}
