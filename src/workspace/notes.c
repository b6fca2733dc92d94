#include "ptui/workspace/notes.h"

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

note_list notes_gather(const struct analysis *analysis)
{
    const struct summary *summary = analysis_summary(analysis);
    note_list notes = {0};
    add_emptiness(&notes, summary);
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
