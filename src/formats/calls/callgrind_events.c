#include "callgrind.h"
#include "ptui/base/text.h"
#include "ptui/base/units.h"

#define SIMULATED "Counted in Valgrind's model of the processor, which is far simpler than a real one."
#define MODEL(type, quantity, item)                                        \
    {                                                                      \
        type, {type, "count", MEANS_OTHER, {quantity, SIMULATED, item}}, 1 \
    }

static const struct {
    const char *names;
    struct metric_kind kind;
    int64_t factor;
} events[] = {
    {"Ir",
     {"Ir",
      "count",
      MEANS_OTHER,
      {"instructions",
       "Instructions that were run, each counted exactly. They are not time: "
       "waiting for memory, the kernel or I/O does not show.",
       "instructions"}},
     1},
    {"Dr", {"Dr", "count", MEANS_OTHER, {"reads of memory", NULL, "reads"}}, 1},
    {"Dw", {"Dw", "count", MEANS_OTHER, {"writes to memory", NULL, "writes"}}, 1},
    MODEL("I1mr", "L1 misses of instructions", "misses"),
    MODEL("D1mr", "L1 misses of reads", "misses"),
    MODEL("D1mw", "L1 misses of writes", "misses"),
    MODEL("ILmr", "last-level misses of instructions", "misses"),
    MODEL("DLmr", "last-level misses of reads", "misses"),
    MODEL("DLmw", "last-level misses of writes", "misses"),
    {"Bc", {"Bc", "count", MEANS_OTHER, {"conditional branches", NULL, "branches"}}, 1},
    MODEL("Bcm", "mispredicted conditional branches", "branches"),
    {"Bi", {"Bi", "count", MEANS_OTHER, {"indirect branches", NULL, "branches"}}, 1},
    MODEL("Bim", "mispredicted indirect branches", "branches"),
#define XDEBUG_TIME                                                                           \
    {                                                                                         \
        "wall", "nanoseconds", MEANS_WALL,                                                    \
        {                                                                                     \
            NULL, "Elapsed time, running or waiting. Xdebug adds its own time to every call." \
        }                                                                                     \
    }
    {"Time_(10ns)", XDEBUG_TIME, 10},
    {"Time_(µs) Time_(us)", XDEBUG_TIME, 1000},
    {"Memory_(bytes)",
     {"memory",
      "bytes",
      MEANS_OTHER,
      {"growth of memory", "By how much PHP's memory grew during each call. What shrank counts as 0."}},
     1},
};

/* Other writers name a unit: "ns", or "cpu(ms)". */
static void add_unknown(struct profile *profile, struct buffer *name)
{
    char *bracket = strchr(name->bytes, '(');
    const char *unit = name->bytes;
    if (bracket && bracket > name->bytes && text_ends(bracket, ")")) {
        buffer_cut(name, name->length - 1);
        *bracket = '\0';
        unit = bracket + 1;
    }
    const enum unit_family family = unit_parse(unit).family;
    const bool has_unit = family == UNIT_TIME || family == UNIT_MEMORY;
    profile_add_metric(profile, unit == name->bytes && family == UNIT_TIME ? "time" : name->bytes,
                       has_unit ? unit : "count");
}

void callgrind_add_metrics(struct callgrind *file)
{
    struct profile *profile = file->graph.builder->profile;
    struct buffer name = {0};
    for (const char *rest = buffer_text(&file->events); text_next_item(&rest, ' ', &name);) {
        /* Xdebug 2 names no units. */
        if (file->is_xdebugs && text_is_one_of(name.bytes, "Time Memory"))
            buffer_add(&name, *name.bytes == 'T' ? "_(us)" : "_(bytes)");
        size_t i = 0;
        while (i < COUNT_OF(events) && !text_is_one_of(name.bytes, events[i].names))
            i++;
        if (i < COUNT_OF(events))
            profile_add_metric_of(profile, &events[i].kind);
        else
            add_unknown(profile, &name);
        vec_push(&file->factors, i < COUNT_OF(events) ? events[i].factor : 1);
    }
    buffer_free(&name);
    file->graph.width = profile->metrics.count;
    profile->default_type = profile->metrics.count ? profile->metrics.items[0].type : 0;
}
