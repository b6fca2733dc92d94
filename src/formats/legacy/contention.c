/* Lock contention as text: contentionz from C++, and Go's mutex and block profiles with debug=1. */
#include <inttypes.h>

#include "reader.h"

enum { NANOS_PER_MILLI = 1000000 };

bool legacy_contention_probe(struct source_head *head)
{
    const char *line = head->line;
    line = field_start(line);
    return text_starts(line, "--- contentionz ") || text_starts(line, "--- mutex:") ||
           text_starts(line, "--- contention:");
}

static bool read_setting(struct profile *profile, const char *at, struct legacy_settings *settings)
{
    int64_t number = 0;
    if (field_match(&at, "resolution = ", NULL)) {
        const size_t length = strcspn(at, " \t");
        settings->resolution = intern_add(&profile->strings, at, length);
        at += length;
    } else if (field_match(&at, "cycles/second = #", &number)) {
        settings->cycles_per_second = number;
    } else if (field_match(&at, "sampling period = #", &number)) {
        settings->period = number;
    } else if (field_match(&at, "ms since reset = #", &number)) {
        if (__builtin_mul_overflow(number, NANOS_PER_MILLI, &profile->duration_nanos))
            return false;
    } else if (!field_match(&at, "discarded samples = #", &number) &&
               !field_match(&at, "format = java", NULL)) {
        return false;
    }
    return number >= 0 && field_none_left(at);
}

bool legacy_read_settings(struct legacy *legacy, struct legacy_settings *settings)
{
    while (lines_next(legacy->lines)) {
        const char *line = field_start(legacy->lines->text);
        if (!*line || *line == '#')
            continue;
        if (!strchr(line, '=')) {
            lines_put_back(legacy->lines);
            break;
        }
        if (!read_setting(legacy->profile, line, settings))
            return legacy_refuse(legacy, "has a setting or a value that ptui does not know");
    }
    return true;
}

static bool read_row(struct legacy *legacy, const char *row, void *state)
{
    (void)state;
    int64_t numbers[2];
    if (!field_match(&row, "# # @", numbers) || numbers[0] < 0 || numbers[1] < 0)
        return legacy_refuse(legacy, "is not of the form \"cycles count @ addresses\"");
    if (!legacy_push_stack(legacy, row, RETURNS_ALL))
        return false;
    legacy_push_values(legacy, numbers[1], numbers[0]);
    legacy_end_sample(legacy, 0);
    return true;
}

/* Newer versions of Go multiply by the period themselves, and the text does not say which wrote it. */
static int64_t go_mutex_factor(struct profile *profile)
{
    bool is_scaled = true;
    for (size_t i = 0; i < profile->values.count; i++)
        is_scaled &= profile->values.items[i] % profile->period == 0;
    if (profile->values.count)
        profile_add_note(profile, "format",
                         "%s has one wait in %" PRId64 ", and does not say whether Go has allowed for that. "
                         "%s For figures that need no guess, record it without debug=1.",
                         profile->name, profile->period,
                         is_scaled
                             ? "Every figure is a multiple of that, so ptui takes it that Go has."
                             : "Some figures are no multiple of that, so ptui has multiplied them all.");
    return is_scaled ? 1 : profile->period;
}

static bool scale_values(struct profile *profile, int64_t factor, int64_t cycles_per_second)
{
    const double cycles_per_nano = (double)cycles_per_second / 1e9;
    for (size_t i = 0; i < profile->values.count; i += 2) {
        int64_t *count = &profile->values.items[i], *delay = count + 1;
        if (__builtin_mul_overflow(*count, factor, count) ||
            (cycles_per_second && !legacy_truncate((double)*delay * (double)factor / cycles_per_nano, delay)))
            return false;
    }
    return true;
}

bool legacy_contention_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    if (!lines_next(lines))
        return false;
    const bool is_go_mutex = strstr(lines->text, "--- mutex:");
    struct legacy legacy = legacy_begin(context);
    struct legacy_settings settings = {.period = 1};
    const bool ok = legacy_read_settings(&legacy, &settings) && legacy_read_rows(&legacy, read_row, NULL);
    legacy_free(&legacy);
    if (!ok)
        return false;
    profile_add_known_metric(profile, "contentions", "count", MEANS_CONTENTION);
    profile_add_known_metric(profile, "delay", "nanoseconds", MEANS_CONTENTION);
    profile_set_period(profile, "contentions", "count", settings.period);
    legacy_set_drops(profile, DROP_LOCKS);
    if (!settings.cycles_per_second && profile->values.count)
        profile_add_note(profile, "format",
                         "%s does not give its cycles/second, so each cycle is shown as a nanosecond. Go by "
                         "the percentages.",
                         profile->name);
    /* Go gives a period of 0 once the program has turned mutex profiling off. The cycles are still cycles. */
    const int64_t factor = settings.period <= 1 ? 1
                           : is_go_mutex        ? go_mutex_factor(profile)
                                                : settings.period;
    return scale_values(profile, factor, settings.cycles_per_second) ||
           error_set(error, "has waits that stand for more than 64 bits can hold");
}
