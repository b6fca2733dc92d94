/* Go's debug=1 text for profiles that count stacks, such as goroutine and threadcreate. */
#include "reader.h"

/* Reads "goroutine profile: total 7", and returns the length of the name, or 0. */
static size_t read_header(const char *name, int64_t *total)
{
    const size_t length = strcspn(name, " \t");
    const char *at = name + length;
    return field_match(&at, "profile: total #", total) && field_none_left(at) ? length : 0;
}

bool legacy_count_probe(struct source_head *head)
{
    const char *line = head->line;
    int64_t total = 0;
    return read_header(field_start(line), &total);
}

static bool read_row(struct legacy *legacy, const char *row, void *state)
{
    double *sum = state;
    int64_t count = 0;
    if (!field_match(&row, "# @", &count) || count < 0)
        return legacy_refuse(legacy, "is not of the form \"count @ addresses\"");
    if (!legacy_push_stack(legacy, row, RETURNS_ALL))
        return false;
    *sum += (double)count;
    legacy_end_counted_sample(legacy, count);
    return true;
}

bool legacy_count_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    if (!lines_next(lines))
        return false;
    int64_t total = 0;
    const char *header = field_start(lines->text);
    const uint32_t name = intern_add(&profile->strings, header, read_header(header, &total));
    profile_add_metric(profile, profile_text(profile, name), "count");
    profile_set_period(profile, profile_text(profile, name), "count", 1);
    legacy_set_drops(profile, DROP_PROFILER);

    struct legacy legacy = legacy_begin(context);
    double sum = 0;
    const bool ok = legacy_read_rows(&legacy, read_row, &sum);
    legacy_check_total(profile, sum, total, "");
    legacy_free(&legacy);
    return ok;
}
