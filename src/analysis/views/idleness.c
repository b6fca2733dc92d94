#include "ptui/analysis/views/idleness.h"

#include "analysis/engine/scan.h"
#include "ptui/runtimes/thread_waits.h"

#define SECOND INT64_C(1000000000)

struct cpu_idleness idleness_of_cpu(const struct result *result)
{
    const struct summary *summary = &result->summary;
    const struct profile *profile = summary->subject;
    if (summary->meaning != MEANS_CPU || summary->comparing || summary->query.mean ||
        query_has_range(&summary->query))
        return (struct cpu_idleness){0};
    /* Starting and ending a process take a few milliseconds that no sample shows. */
    const struct cpu_use use = profile->cpu_use;
    if (use.elapsed)
        return use.elapsed >= SECOND / 10 && use.on_cpu < use.elapsed / 2
                   ? (struct cpu_idleness){use.elapsed, use.on_cpu, true}
                   : (struct cpu_idleness){0};
    int64_t on_cpu = 0;
    const bool waited = summary->unit.family == UNIT_TIME && summary->duration_nanos >= SECOND / 2 &&
                        summary->after > 0 &&
                        unit_scale(summary->after, summary->unit.size / unit_parse("ns").size, &on_cpu) &&
                        on_cpu < summary->duration_nanos / 4;
    return waited ? (struct cpu_idleness){summary->duration_nanos, on_cpu} : (struct cpu_idleness){0};
}

/* Returns, by set of labels, which are of idle threads. The caller frees it. */
static bool *find_idle_sets(const struct profile *profile)
{
    bool *is_idle = memory_zeroed(profile_label_set_count(profile), sizeof *is_idle);
    for (uint32_t set = 0; set < profile_label_set_count(profile); set++)
        is_idle[set] = thread_bearing_of_labels(profile, set) == BEARING_IDLE;
    return is_idle;
}

int64_t idleness_of_threads(const struct result *result)
{
    const struct summary *summary = &result->summary;
    if (!metric_has_waits(summary->subject, summary->metric))
        return 0;
    bool *is_idle = find_idle_sets(summary->subject);
    int64_t idle = 0;
    struct scan scan;
    scan_begin_side(&scan, result, AFTER, NULL);
    scan.without_stacks = true;
    while (scan_next(&scan))
        idle += is_idle[scan_label_set(&scan)] ? scan.weight.value : 0;
    scan_end(&scan);
    free(is_idle);
    return idle;
}

bool idleness_buries(const struct profile *profile, uint32_t metric)
{
    if (!metric_has_waits(profile, metric))
        return false;
    bool *is_idle = find_idle_sets(profile), seen[2] = {false};
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++)
        seen[is_idle[profile->label_sets.items[sample]]] |= profile_value(profile, sample, metric) != 0;
    free(is_idle);
    return seen[false] && seen[true];
}
