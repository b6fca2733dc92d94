#include "event_words.h"

#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"

static const struct {
    const char *names, *noun, *explanation;
    bool is_cpu;
} known_events[] = {
    {"cpu-clock task-clock", "CPU time", "Time on a CPU: waiting for I/O, locks or sleep does not show.",
     true},
    {"cycles cpu-cycles ref-cycles", "CPU cycles",
     "Ticks of the CPU's clock while the code ran. Read them as time on a CPU: waiting for I/O, locks or "
     "sleep does not show.",
     true},
    {"instructions", "instructions",
     "Machine instructions carried out: work done, not time. Code that waits for memory has few."},
    {"cache-misses LLC-load-misses LLC-store-misses", "cache misses",
     "Times that data was in none of the CPU's caches and had to come from memory, which is slow. Scattered "
     "data causes them."},
    {"L1-dcache-load-misses L1-dcache-store-misses L1-icache-load-misses", "L1 cache misses",
     "Times that data or code was not in the CPU's smallest, fastest cache. Most cost little."},
    {"dTLB-load-misses dTLB-store-misses iTLB-load-misses", "TLB misses",
     "Times that the CPU had to look up where a page of memory is. Touching many pages causes them."},
    {"cache-references", "cache references",
     "Times that the CPU asked its largest cache for data, found or not."},
    {"branches branch-instructions", "branches",
     "Jumps, calls and returns carried out: work done, not time."},
    {"branch-misses branch-load-misses", "branch misses",
     "Times that the CPU guessed the way of a branch wrongly and had to start over. Conditions on "
     "unpredictable data cause them."},
    {"stalled-cycles-frontend stalled-cycles-backend idle-cycles-frontend idle-cycles-backend",
     "stalled cycles",
     "Ticks of the CPU's clock in which it got nothing done, for want of instructions or data."},
    {"page-faults faults", "page faults",
     "Times that the kernel had to supply a page of memory, mostly at its first use. They show who touches "
     "new memory, not who allocated it."},
    {"minor-faults", "minor page faults",
     "Times that the kernel supplied a page of memory without reading a disk, mostly at its first use."},
    {"major-faults", "major page faults",
     "Times that a thread had to wait for a page of memory to be read from a disk."},
    {"context-switches cs sched:sched_switch", "context switches",
     "Times that a thread left its CPU, to wait or to give way to another. They show where, not for how "
     "long: for that, give perf record --switch-events, and perf script --show-switch-events."},
    {"cpu-migrations migrations", "CPU migrations", "Times that a thread was moved to another CPU."},
};

static bool counts_samples_of(const struct profile *profile, uint32_t counter, const char *type)
{
    const char *own = profile_metric_type(profile, counter);
    return text_starts(own, type) && text_equal(own + strlen(type), EVENT_SAMPLES_SUFFIX) &&
           !profile->metrics.items[counter].overflows;
}

static bool is_part_of_another(const struct profile *profile, const char *type, size_t length)
{
    if (!memchr(type, '/', length))
        return false;
    struct buffer name = {0}, common = {0};
    buffer_add_bytes(&name, type, length);
    bool is_part = event_split_core_type(name.bytes, &common);
    buffer_add(&common, EVENT_SAMPLES_SUFFIX);
    is_part = is_part && profile_find_metric(profile, common.bytes) != NONE;
    buffer_free(&name);
    buffer_free(&common);
    return is_part;
}

/* It is measured and not sampled, so no count of samples says how precise it is. */
static struct event_metric describe_off_cpu(struct event_metric event, bool counts_records)
{
    event.name.only_user = event.name.only_kernel = false;
    event.counter = NONE;
    event.is_detail = counts_records;
    event.noun = counts_records ? "off-CPU records" : "time asleep (off-CPU)";
    event.explanation =
        counts_records
            ? "How many records perf wrote of time asleep. One may sum many waits, so this says neither how "
              "often nor how long threads slept."
            : "Time from when a thread went to sleep, as for I/O, a lock or a timer, until it ran again. It "
              "is "
              "measured, not sampled. All threads are added, idle ones too, so it can exceed the time that "
              "passed.";
    return event;
}

bool event_of_metric(const struct profile *profile, uint32_t metric, struct event_metric *event)
{
    const char *type = profile_metric_type(profile, metric), *unit = profile_metric_unit(profile, metric);
    const bool is_counter = text_ends(type, EVENT_SAMPLES_SUFFIX);
    const size_t length = strlen(type) - (is_counter ? strlen(EVENT_SAMPLES_SUFFIX) : 0);
    *event = (struct event_metric){
        .name = event_name_parse(type, length), .type_length = length, .counter = is_counter ? metric : NONE};
    if (event_is_off_cpu(event->name) && (is_counter || text_equal(unit, "nanoseconds"))) {
        *event = describe_off_cpu(*event, is_counter);
        event->is_detail |= profile_find_metric(profile, METRIC_OFF_CPU) != NONE; /* which says more */
        return true;
    }
    event->is_detail = is_part_of_another(profile, type, length);
    if (metric && counts_samples_of(profile, metric - 1, type))
        event->counter = metric - 1;
    if (!text_equal(unit, "count") && (!event_is_clock(event->name) || event->counter == NONE))
        return false;
    for (size_t i = 0; i < COUNT_OF(known_events); i++)
        if (text_among(known_events[i].names, event->name.base, event->name.length)) {
            event->noun = known_events[i].noun;
            event->explanation = known_events[i].explanation;
            event->is_cpu = known_events[i].is_cpu;
            return event->counter != NONE || !event->is_cpu;
        }
    if (event->counter == NONE)
        return false;
    const bool is_tracepoint = event_is_tracepoint(event->name);
    event->explanation =
        is_tracepoint
            ? "What this tracepoint reported: usually how often it was passed, not how long that took."
            : "How often perf saw this event, not how long it took. perf list says what it is.";
    /* Other profilers write names such as alloc_samples. */
    return !is_counter || is_tracepoint || memchr(type, '/', length) ||
           (metric + 1 < profile->metrics.count &&
            text_equal(profile_metric_unit(profile, metric + 1), "count") &&
            counts_samples_of(profile, metric, profile_metric_type(profile, metric + 1)));
}
