/* The notes on what happened when. */
#include "ptui/analysis/timeline/episodes.h"
#include "ptui/base/text.h"
#include "topics.h"

static const struct {
    const char *id, *title;
} kinds[] = {[EPISODE_PAUSE] = {"pause", "A pause"},
             [EPISODE_BURST] = {"burst", "A burst"},
             [EPISODE_TAKEOVER] = {"burst", "A burst"},
             [EPISODE_PHASE] = {"phase", "A phase"},
             [EPISODE_LONE_LANE] = {"one-thread", "One busy thread"}};

static struct numeral time_in_words(int64_t nanos)
{
    return unit_for_people(nanos, unit_parse("ns"));
}

static void word_others(struct buffer *text, const struct episode *episode)
{
    if (episode->others)
        buffer_format(text, " There %s %zu more like it.", episode->others == 1 ? "is" : "are",
                      episode->others);
}

static void word_share(struct note_writer *writer, const char *name, const struct episode *episode)
{
    buffer_format(&writer->text, "%s has %s of the %s, against %s elsewhere.", name,
                  percent_for_people(episode->inside).text,
                  result_in_words(writer->result, episode->value).text,
                  percent_for_people(episode->outside).text);
}

static void word_burst(struct note_writer *writer, const struct episode *episode)
{
    struct buffer *text = &writer->text;
    buffer_add(text, "there is ");
    if (episode->pace > 0)
        buffer_format(text, "%.*f times the usual rate of ", episode->pace < 10, episode->pace);
    else
        buffer_add(text, "all of the ");
    metric_describe(text, writer->summary->subject, writer->summary->metric, writer->summary->meaning);
    buffer_add(text, ".");
    if (episode->node != NONE) {
        buffer_add(text, " ");
        word_share(writer, note_name(writer, episode->node), episode);
    }
}

static void write_episode(struct note_writer *writer, const struct episode *episode, const char *lane_noun)
{
    struct buffer *text = &writer->text, range = {0};
    time_range_write(&range, episode->range, writer->summary->subject, 0);
    buffer_format(text, "For %s from %s, ", time_in_words(time_length(episode->range)).text,
                  episode->range.start ? time_in_words(episode->range.start).text : "the start");
    if (episode->kind == EPISODE_PAUSE) {
        buffer_add(text, "nothing ran: the program waited, or was stopped.");
    } else if (episode->kind == EPISODE_BURST) {
        word_burst(writer, episode);
    } else if (episode->kind == EPISODE_LONE_LANE) {
        buffer_format(text, "one %s works while the others wait: ", lane_noun);
        word_share(writer, episode->lane, episode);
        if (episode->node != NONE)
            buffer_format(text, " It is in %s.", note_name(writer, episode->node));
    } else {
        word_share(writer, note_name(writer, episode->node), episode);
    }
    word_others(text, episode);
    const char *metric = episode->kind == EPISODE_PAUSE ? waiting_metric(writer->summary->subject) : NULL;
    if (episode->kind != EPISODE_PAUSE)
        buffer_format(text, " To see only that: --time=%s", range.bytes);
    else if (metric)
        buffer_format(text, " To see why: --time=%s --sample_index=%s", range.bytes, metric);
    else
        waiting_advise(text, writer->summary->subject);
    struct note *note = note_add(writer, kinds[episode->kind].id, NOTE_ADVICE, kinds[episode->kind].title);
    note->value = episode->value;
    note->has_value = true;
    note->evidence = (struct evidence){EVIDENCE_TIME, .metric = metric, .range = episode->range};
    if (episode->node != NONE)
        note->evidence.place = note_keep_place(writer, result_place(writer->result, episode->node));
    buffer_free(&range);
}

/* What is brief vanishes in the sums that the rest of the verdict is made of. */
static void tell_verdict(struct note_writer *writer, const struct episode *episode)
{
    struct buffer *text = &writer->text;
    if (episode->kind == EPISODE_PAUSE)
        buffer_add(text, "Nothing ran");
    else if (episode->node != NONE && strlen(note_name(writer, episode->node)) < 24)
        buffer_format(text, "%s spiked", note_name(writer, episode->node));
    else
        buffer_add(text, "It spiked");
    buffer_format(text, " for %s at %s: see the notes (6).", time_in_words(time_length(episode->range)).text,
                  time_in_words(episode->range.start).text);
    writer->notes->verdict.advice = intern_keep(&writer->notes->strings, text->bytes);
    buffer_cut(text, 0);
}

/* Returns that of the result's query by function; NULL if it has no episodes. */
static struct timeline *timeline_by_function(const struct result *result, const struct task *task)
{
    struct query query = result_summary(result)->query;
    query.granularity = BY_FUNCTION;
    struct error ignored;
    struct result *other =
        episodes_apply(result) ? result_compute(result_catalog(result), &query, task, &ignored) : NULL;
    struct timeline *timeline = other ? timeline_build(other, task, &ignored) : NULL;
    result_release(other);
    return timeline;
}

void episodes_write(struct notes *notes, const struct result *result, bool with_notes,
                    const struct task *task)
{
    struct timeline *timeline = timeline_by_function(result, task);
    if (!timeline)
        return;
    struct note_writer writer = {notes, timeline->result, result_summary(timeline->result)};
    episode_vec episodes = episodes_find(timeline, task);
    const struct episode *longest = NULL;
    for (size_t i = 0; i < episodes.count; i++) {
        const struct episode *episode = &episodes.items[i];
        if (with_notes)
            write_episode(&writer, episode, timeline->lane_noun);
        if (episode->kind <= EPISODE_TAKEOVER && episode->range.start > writer.summary->range.start &&
            (!longest || time_length(episode->range) > time_length(longest->range)))
            longest = episode;
    }
    if (longest && notes->verdict.is_found)
        tell_verdict(&writer, longest);
    vec_free(&episodes);
    timeline_free(timeline);
    buffer_free(&writer.text);
}
