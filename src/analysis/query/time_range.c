#include "ptui/analysis/query/time_range.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "ptui/base/text.h"
#include "ptui/base/units.h"

#define SECOND INT64_C(1000000000)

/* Of those that start alike, the longer comes first. */
static const struct time_unit {
    const char *symbol;
    int64_t nanos;
} units[] = {{"ns", 1},          {"us", 1000},  {"µs", 1000},        {"ms", 1000000}, {"min", 60 * SECOND},
             {"m", 60 * SECOND}, {"s", SECOND}, {"h", 3600 * SECOND}};

struct bound {
    enum { BOUND_OPEN, BOUND_DURATION, BOUND_SHARE } kind;
    long double amount; /* nanoseconds or percent */
};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Not strtod, which would take the first point of "1..2", and depends on the locale. */
static bool read_number(const char **text, long double *number)
{
    const char *at = *text;
    long double digits = 0, divisor = 1;
    for (; isdigit((unsigned char)*at); at++)
        digits = digits * 10 + (*at - '0');
    if (*at == '.' && isdigit((unsigned char)at[1]))
        for (at++; isdigit((unsigned char)*at); at++) {
            digits = digits * 10 + (*at - '0');
            divisor *= 10;
        }
    *number = digits / divisor;
    const bool found = at > *text && isfinite(*number);
    *text = found ? skip_spaces(at) : *text;
    return found;
}

static const struct time_unit *read_unit(const char **text)
{
    for (const struct time_unit *unit = units; unit < units + COUNT_OF(units); unit++)
        if (text_starts(*text, unit->symbol)) {
            *text = skip_spaces(*text + strlen(unit->symbol));
            return unit;
        }
    return NULL;
}

/* Reads up to `end`. Returns what is wrong, or NULL. */
static const char *read_bound(const char *text, const char *end, struct bound *bound)
{
    *bound = (struct bound){BOUND_OPEN};
    text = skip_spaces(text);
    if (*text == '-')
        return "times count from the first sample, and cannot be negative";
    for (long double number = 0; text < end && bound->kind != BOUND_SHARE && read_number(&text, &number);) {
        const struct time_unit *unit = read_unit(&text);
        if (!unit && *text == '%' && bound->kind == BOUND_OPEN) {
            *bound = (struct bound){BOUND_SHARE, number};
            text = skip_spaces(text + 1);
        } else if (unit || number == 0) {
            *bound = (struct bound){BOUND_DURATION, bound->amount + (unit ? number * unit->nanos : 0)};
        } else {
            return "a number needs a unit: ns, us, ms, s, m, h or %";
        }
    }
    if (text != end)
        return "each end is a duration such as 1.5s, a share such as 25%, or left out";
    return bound->kind == BOUND_SHARE && bound->amount > 100 ? "a share cannot be over 100%" : NULL;
}

static bool parse(const char *name, const char *text, struct bound bounds[2], struct error *error)
{
    const char *points = strstr(text, "..");
    if (!points || points[2] == '.')
        return error_usage(error, "%s=%s: write a range as FROM..TO, such as 1.5s..2s, ..200ms or 50%%..%s",
                           name, text, text_equal(name, "time") ? "" : ", or " TIME_REST);
    const char *fault = read_bound(text, points, &bounds[0]);
    fault = fault ? fault : read_bound(points + 2, points + strlen(points), &bounds[1]);
    if (!fault && bounds[1].kind != BOUND_OPEN &&
        (bounds[1].amount == 0 || (bounds[0].kind == bounds[1].kind && bounds[0].amount >= bounds[1].amount)))
        fault = "the range must end after it starts";
    return !fault || error_usage(error, "%s=%s: %s", name, text, fault);
}

bool time_range_check(const char *name, const char *text, struct error *error)
{
    struct bound bounds[2];
    return parse(name, text, bounds, error);
}

static int64_t time_of(struct bound bound, int64_t extent)
{
    const long double time =
        bound.kind == BOUND_SHARE ? floorl(bound.amount * extent / 100) : roundl(bound.amount);
    return time < extent ? (int64_t)time : extent;
}

bool time_range_resolve(const char *name, const char *text, const struct profile *profile,
                        struct time_interval *range, struct error *error)
{
    struct bound bounds[2];
    if (!parse(name, text, bounds, error))
        return false;
    const int64_t extent = profile_extent(profile).end;
    *range = (struct time_interval){time_of(bounds[0], extent),
                                    bounds[1].kind == BOUND_OPEN ? extent : time_of(bounds[1], extent)};
    return range->start < range->end ||
           error_set(error, "%s: %s=%s holds no part of it: its samples span %s, counted from the first",
                     profile->name, name, text, unit_for_people(extent - 1, unit_parse("ns")).text);
}

bool times_check(const struct profile *profile, uint32_t metric, struct error *error)
{
    if (!profile_has_times(profile))
        return error_set(
            error,
            "%s: does not say when its samples were taken. Recordings by perf, JFR, V8, samply and heaptrack "
            "do, as do Go execution traces and a series of pprof files",
            profile->name);
    const struct metric *own = &profile->metrics.items[metric];
    for (unsigned track = 0; track < TIMES_TRACKS; track++)
        if ((own->time_tracks ? own->time_tracks : 1) >> track & 1 && profile->times.tracks[track].count)
            return true;
    if (!own->total)
        return true;
    error_format(error, false, "%s: has no times for the metric %s", profile->name,
                 profile_metric_type(profile, metric));
    for (uint32_t other = 0; other < profile->metrics.count; other++)
        if (profile_metric_words(profile, other).is_mean)
            return error_set(error, "%s. For the heap over time, press m or give --sample_index=%s",
                             error->message, profile_metric_type(profile, other));
    return false;
}

int64_t time_mean_within(const struct profile *profile, uint32_t metric, int64_t part, int64_t length)
{
    if (!profile_metric_words(profile, metric).is_mean || length <= 0)
        return part;
    int64_t mean = part;
    return unit_scale(part, (double)time_length(profile_extent(profile)) / (double)length, &mean) ? mean
                                                                                                  : part;
}

void time_write(struct buffer *out, int64_t time)
{
    static const char *const symbols[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    int64_t size = 1;
    for (; unit + 1 < COUNT_OF(symbols) && (!time || time / size >= 1000); unit++)
        size *= 1000;
    int64_t fraction = time % size;
    int digits = 3 * (int)unit;
    for (; fraction && fraction % 10 == 0; digits--)
        fraction /= 10;
    buffer_format(out, "%" PRId64, time / size);
    if (fraction)
        buffer_format(out, ".%0*" PRId64, digits, fraction);
    buffer_add(out, symbols[unit]);
}

static int64_t roundest(int64_t time, int64_t slack)
{
    int64_t best = time;
    for (int64_t step = 10; step <= SECOND; step *= 10) {
        const int64_t rounded = time - time % step + (time % step >= step / 2 ? step : 0);
        best = magnitude(rounded - time) <= (uint64_t)slack ? rounded : best;
    }
    return best;
}

void time_range_write(struct buffer *out, struct time_interval range, const struct profile *profile,
                      int64_t slack)
{
    /* The ends must not meet. */
    slack = slack < time_length(range) / 4 ? slack : time_length(range) / 4;
    time_write(out, roundest(range.start, slack));
    buffer_add(out, "..");
    if (range.end < profile_extent(profile).end)
        time_write(out, roundest(range.end, slack));
}
