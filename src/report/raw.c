/* The reports that show the profile itself: --raw, --comments and --proto. */
#include <inttypes.h>

#include "writers.h"

static void write_text(FILE *out, const char *prefix, const struct profile *profile, uint32_t text)
{
    fputs(prefix, out);
    utf8_print(out, profile_text(profile, text));
}

static void write_header(FILE *out, const struct profile *profile)
{
    for (size_t i = 0; i < profile->comments.count; i++)
        text_line(out, "Comment: ", profile_text(profile, profile->comments.items[i]));
    if (profile->doc_url)
        text_line(out, "Doc: ", profile_text(profile, profile->doc_url));
    write_text(out, "PeriodType: ", profile, profile->period_type);
    write_text(out, " ", profile, profile->period_unit);
    fprintf(out, "\nPeriod: %" PRId64 "\n", profile->period);
    text_time(out, profile->time_nanos);
    if (profile->duration_nanos)
        fprintf(out, "Duration: %s\n", text_duration(profile->duration_nanos).text);
}

/* Writes the text labels, or the numeric ones, as key:[values]. */
static void write_labels(FILE *out, const struct profile *profile, uint32_t set, bool numeric)
{
    uint32_t open_key = NONE;
    for (uint32_t at = profile->label_starts.items[set]; at < profile->label_starts.items[set + 1]; at++) {
        const struct label *label = &profile->labels.items[at];
        const bool is_number = label->text == 0;
        if (is_number != numeric)
            continue;
        if (label->key != open_key)
            write_text(out, open_key == NONE ? "                " : "] ", profile, label->key);
        write_text(out, label->key != open_key ? ":[" : " ", profile, label->text);
        open_key = label->key;
        if (numeric)
            fprintf(out, "%" PRId64, label->number);
        if (label->unit)
            write_text(out, " ", profile, label->unit);
    }
    fputs(open_key == NONE ? "" : "]\n", out);
}

static void write_samples(FILE *out, const struct profile *profile)
{
    fputs("Samples:\n", out);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        write_text(out, i ? " " : "", profile, profile->metrics.items[i].type);
        write_text(out, "/", profile, profile->metrics.items[i].unit);
        fputs(profile->metrics.items[i].type == profile->default_type ? "[dflt]" : "", out);
    }
    fputc('\n', out);
    for (uint32_t sample = 0; sample < profile_sample_count(profile); sample++) {
        for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
            fprintf(out, " %10" PRId64, profile_value(profile, sample, metric));
        fputs(": ", out);
        for (uint32_t at = profile->stack_starts.items[sample]; at < profile->stack_starts.items[sample + 1];
             at++)
            fprintf(out, "%" PRIu32 " ", profile->stacks.items[at] + 1);
        fputc('\n', out);
        write_labels(out, profile, profile->label_sets.items[sample], false);
        write_labels(out, profile, profile->label_sets.items[sample], true);
    }
}

static void write_frame(FILE *out, const struct profile *profile, const struct frame *frame)
{
    const struct function *function = &profile->functions.items[frame->function];
    write_text(out, "", profile, function->name);
    write_text(out, " ", profile, function->file);
    fprintf(out, ":%" PRId32 ":%" PRId32 " s=%" PRId32, frame->line, frame->column, function->start_line);
    if (function->system_name != function->name) {
        write_text(out, "(", profile, function->system_name);
        fputc(')', out);
    }
}

static void write_locations(FILE *out, const struct profile *profile)
{
    fputs("Locations\n", out);
    for (size_t index = 0; index < profile->locations.count; index++) {
        const struct location *location = &profile->locations.items[index];
        fprintf(out, "%6zu: 0x%" PRIx64 " ", index + 1, location->address);
        if (location->mapping != NONE)
            fprintf(out, "M=%" PRIu32 " ", location->mapping + 1);
        fputs(location->is_folded ? "[F] " : "", out);
        for (uint32_t at = profile->frame_starts.items[index]; at < profile->frame_starts.items[index + 1];
             at++) {
            fputs(at == profile->frame_starts.items[index] ? "" : "             ", out);
            if (profile->frames.items[at].function != NONE)
                write_frame(out, profile, &profile->frames.items[at]);
            fputc('\n', out);
        }
    }
}

static void write_mappings(FILE *out, const struct profile *profile)
{
    fputs("Mappings\n", out);
    for (size_t index = 0; index < profile->mappings.count; index++) {
        const struct mapping *mapping = &profile->mappings.items[index];
        fprintf(out, "%zu: 0x%" PRIx64 "/0x%" PRIx64 "/0x%" PRIx64, index + 1, mapping->start, mapping->limit,
                mapping->offset);
        write_text(out, " ", profile, mapping->file);
        write_text(out, " ", profile, mapping->build_id);
        fprintf(out, " %s%s%s%s\n", mapping->has_functions ? "[FN]" : "",
                mapping->has_filenames ? "[FL]" : "", mapping->has_line_numbers ? "[LN]" : "",
                mapping->has_inline_frames ? "[IN]" : "");
    }
}

bool raw_as_text(const struct report *report, struct error *error)
{
    struct profile *profile = session_export(report->session, report->result, error);
    if (!profile)
        return false;
    write_header(report->out, profile);
    write_samples(report->out, profile);
    write_locations(report->out, profile);
    write_mappings(report->out, profile);
    profile_free(profile);
    return true;
}

bool comments_as_text(const struct report *report, struct error *error)
{
    (void)error;
    const struct profile *profile = result_summary(report->result)->subject;
    for (size_t i = 0; i < profile->comments.count; i++)
        text_line(report->out, "", profile_text(profile, profile->comments.items[i]));
    return true;
}

bool proto_report(const struct report *report, struct error *error)
{
    return session_write_profile(report->session, report->result, report->out, error);
}
