/* Telling perf script's text from other texts, many of which have numbers, colons and addresses too. */
#include "line.h"
#include "script.h"

enum { MAX_COMMAND = 64, LOWEST_CODE = 0x400000, LINES_AHEAD = 300 };

static const char *line_after(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return end + (*end == '\n');
}

static bool names_a_file(const struct script_frame *frame)
{
    return frame->ending == ENDS_IN_BINARY &&
           (frame->is_inlined || !slice_length(frame->binary) || strchr("/[", *frame->binary.start));
}

/* Whether the line is a frame by its own looks, whatever stands above it. */
static bool is_surely_frame(const char *line)
{
    struct script_frame frame;
    return script_parse_frame(line, false, &frame) &&
           ((frame.is_aligned && *line == '\t') ||
            (names_a_file(&frame) && field_is_blank(*line) && !script_parse_heading(line).is_certain));
}

static bool is_frame_of(const struct script_heading *heading, const char *line)
{
    struct script_frame frame;
    return heading->is_certain && script_parse_frame(line, false, &frame) &&
           (frame.ending == ENDS_IN_OFFSET || names_a_file(&frame)) && !script_parse_heading(line).is_certain;
}

/* One padded number proves little, so most of the lines below must be samples of the same fields. Tracers
 * print such lines too, with a count below each stack. */
static bool is_repeated(const struct script_heading *first, const char *following)
{
    size_t alike = 0, unlike = 0;
    for (size_t i = 0; *following && i < LINES_AHEAD; i++) {
        const char *line = following;
        const struct slice text = slice_next_line(&following);
        const struct script_heading heading = script_parse_heading(line);
        struct script_source source;
        if (heading.pads_frame && script_heading_fields(&heading) == script_heading_fields(first))
            alike++;
        else if (slice_is_all(text, DIGITS) && following[-1] == '\n')
            return false;
        else if (slice_length(text) && !heading.record && !script_parse_source(line, &source) &&
                 !script_is_other_field(line))
            unlike++;
    }
    return alike && alike >= unlike;
}

static bool ends_in_frame(const struct script_heading *heading, const char *following)
{
    struct script_frame frame;
    if (!heading->frame || !script_parse_frame(heading->frame, true, &frame))
        return false;
    if (heading->is_certain && (names_a_file(&frame) || (heading->has_time && heading->pads_frame)))
        return true;
    return heading->pads_frame && (heading->is_certain || frame.address >= LOWEST_CODE) &&
           ((names_a_file(&frame) && !*following) || is_repeated(heading, following));
}

static bool starts_samples(const char *line, const char *following)
{
    if (*line == '\t' && is_surely_frame(line)) {
        /* Before a heading, these are the rest of a sample whose start is missing. */
        while (*following && (field_is_blank(*following) || strchr("\r\n", *following)))
            following = line_after(following);
        return !*following;
    }
    const struct script_heading heading = script_parse_heading(line);
    if (heading.record)
        return heading.has_time || heading.record == line;
    if (script_is_comment(line) || field_none_left(line) || slice_length(heading.command) > MAX_COMMAND)
        return false;
    const bool has_event = slice_length(heading.event) > 0, has_number = heading.tid >= 0 || heading.period;
    /* A log has "worker 12 1.5: error: ..." too. */
    if (heading.has_time && has_event && has_number &&
        (heading.has_exact_time || heading.cpu >= 0 || (heading.tid >= 0 && heading.period)))
        return true;
    if (ends_in_frame(&heading, following) || is_frame_of(&heading, following))
        return true;
    return is_surely_frame(following) && (heading.is_certain || has_number ||
                                          (*following == '\t' && (has_event || !text_starts(line, "  "))));
}

bool perf_script_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    if (!text_equal(line, "# ========"))
        return starts_samples(line, following);
    /* perf report has the same header. */
    while (*following && (script_is_comment(following) || strchr("\r\n", *following)))
        following = line_after(following);
    return !*following || starts_samples(following, line_after(following));
}
