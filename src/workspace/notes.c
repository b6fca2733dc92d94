#include "ptui/workspace/notes.h"

#include <math.h>

static void add_slips(note_list *notes, const struct profile *profile)
{
    for (size_t i = 0; profile && i < profile->slips.count; i++)
        vec_push(notes,
                 (struct note){profile->slips.items[i].id, memory_copy_text(profile->slips.items[i].text)});
}

static void add_emptiness(note_list *notes, const struct summary *summary)
{
    const struct profile *profile = summary->subject;
    if (profile->metrics.items[summary->metric].total)
        return;
    const uint32_t other = metric_first_with_values(profile);
    struct buffer text = {0};
    if (other == NONE)
        buffer_format(
            &text, "%s is a valid profile, but it has no samples. Record it again while the program is busy.",
            profile->name);
    else
        buffer_format(&text, "%s has no samples for %s. Choose another metric, such as --sample_index=%s.",
                      profile->name, profile_metric_type(profile, summary->metric),
                      profile_metric_type(profile, other));
    vec_push(notes, (struct note){"empty", buffer_take(&text)});
}

static void add_durations(note_list *notes, const struct summary *summary)
{
    /* Two runs of one length differ a little in what they record as their duration. */
    static const double tolerance = 0.05;
    if (!summary->base || summary->query.normalize || summary->meaning == MEANS_IN_USE ||
        summary->meaning == MEANS_GOROUTINES)
        return;
    const int64_t before = summary->base->duration_nanos, after = summary->subject->duration_nanos;
    if (before <= 0 || after <= 0 || fabs(share_of(after - before, before)) <= tolerance)
        return;
    struct buffer text = {0};
    buffer_format(&text,
                  "The base was recorded for %s and this profile for %s. If they did the same work, the "
                  "changes are real. "
                  "If they are windows on a running service, add --normalize (:normalize on the screen) to "
                  "compare shares.",
                  unit_for_people(before, unit_parse("ns")).text,
                  unit_for_people(after, unit_parse("ns")).text);
    vec_push(notes, (struct note){"durations", buffer_take(&text)});
}

note_list notes_gather(const struct analysis *analysis)
{
    const struct summary *summary = analysis_summary(analysis);
    note_list notes = {0};
    for (size_t i = 0; i < summary->remarks.count; i++)
        vec_push(&notes, (struct note){summary->remarks.items[i].id,
                                       memory_copy_text(summary->remarks.items[i].text)});
    add_emptiness(&notes, summary);
    add_durations(&notes, summary);
    add_slips(&notes, summary->subject);
    add_slips(&notes, summary->base);
    return notes;
}

void notes_free(note_list *notes)
{
    for (size_t i = 0; i < notes->count; i++)
        free(notes->items[i].text);
    vec_free(notes);
}
