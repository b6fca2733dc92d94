#include "ptui/report/command_line.h"

#include <inttypes.h>

#include "picks.h"
#include "ptui/base/text.h"
#include "ptui/workspace/load/sources/sources.h"
#include "words.h"

struct command_view command_view_of(const struct session *session, enum top_key sort, bool unfold)
{
    struct command_view view = {session->options, session_result(session), session->live.base != NULL, sort,
                                unfold};
    view.options.live_view = session->live.view;
    return view;
}

static void add_caveat(struct command_line *line, const char *sentence)
{
    if (!strstr(buffer_text(&line->caveats), sentence))
        buffer_join(&line->caveats, " ", sentence);
}

static const char *public_source(struct command_line *line, const char *source, struct arena *arena)
{
    struct buffer name = {0};
    const enum source_spelling spelling = source_spell(&name, source);
    if (spelling == SPELT_WITHOUT_SECRETS)
        add_caveat(line, "Passwords and tokens are left out.");
    else if (spelling == SPELT_AS_PIPE)
        add_caveat(line, "A profile came from standard input or a pipe, so it must be given again.");
    const char *kept = arena_text(arena, buffer_text(&name));
    buffer_free(&name);
    return kept;
}

static text_vec public_sources(struct command_line *line, text_vec sources, struct arena *arena)
{
    text_vec shown = {0};
    for (size_t i = 0; i < sources.count; i++)
        vec_push(&shown, public_source(line, sources.items[i], arena));
    return shown;
}

/* Any header may be a secret; the name of a file of them is none. */
static text_vec public_headers(struct command_line *line, text_vec headers)
{
    text_vec shown = {0};
    for (size_t i = 0; i < headers.count; i++) {
        if (*headers.items[i] == '@')
            vec_push(&shown, headers.items[i]);
        else
            add_caveat(line, "--header is left out.");
    }
    return shown;
}

static void add_own_base(struct command_line *line, const struct command_view *view)
{
    const struct profile *base = result_summary(view->result)->base;
    if (!view->has_own_base || !base || view->options.live_view != VIEW_LATEST)
        return;
    const char *copy = sources_saved_copy(base);
    if (!copy) {
        add_caveat(line, "The base is only in memory, so it is left out.");
        return;
    }
    words_add_option(&line->text, "diff_base", copy);
    if (base->work.ops)
        buffer_format(&line->text, " --base_ops=%" PRId64, base->work.ops);
}

static void add_live(struct buffer *out, const struct session_options *options)
{
    const int64_t interval = options->live_milliseconds;
    if (!interval)
        return;
    buffer_format(out, " --live=%" PRId64 "%s", interval % 1000 ? interval : interval / 1000,
                  interval % 1000 ? "ms" : "s");
    if (options->live_view != VIEW_LATEST)
        words_add_option(out, "live_view", live_view_name(options->live_view));
}

static void add_sources(struct command_line *line, const struct command_view *view, struct arena *arena)
{
    struct session_options options = view->options;
    if (view->has_own_base) {
        options.bases = options.diff_bases = options.base_ops = (text_vec){0};
        options.pyroscope.base = (struct pyroscope_choice){0};
        options.base_source = NULL;
    }
    const struct record_options record = options.record;
    const bool is_attached = record.kind && !options.recorded;
    options.record = is_attached ? (struct record_options){.pid = record.pid, .recorder = record.recorder}
                                 : (struct record_options){0};
    options.http.seconds = options.recorded ? 0 : options.http.seconds;
    if (is_attached)
        words_add_option(&line->text, "record", record_kind_name(record.kind));
    for (size_t i = 0; !options.pyroscope.url && !is_attached && i < options.sources.count; i++)
        words_add(&line->text, public_source(line, options.sources.items[i], arena));
    if (options.pyroscope.url)
        options.pyroscope.url = public_source(line, options.pyroscope.url, arena);
    options.bases = public_sources(line, options.bases, arena);
    options.diff_bases = public_sources(line, options.diff_bases, arena);
    options.http.headers = public_headers(line, options.http.headers);
    /* The label is on by default wherever it is of use. */
    options.source_label |= options.sources.count == 1;
    words_add_changes(&line->text, options.spelling, &options,
                      &(struct session_options){.source_label = true}, sizeof options);
    add_own_base(line, view);
    add_live(&line->text, &options);
    vec_free(&options.bases);
    vec_free(&options.diff_bases);
    vec_free(&options.http.headers);
}

/* The name, where that finds the metric: a number says nothing to a reader. */
static const char *metric_name(const struct summary *summary)
{
    const char *type = profile_metric_type(summary->subject, summary->metric);
    uint32_t found = NONE;
    struct error error;
    const bool is_found = *type && metric_resolve(summary->subject, type, &found, &error);
    return summary->query.metric && is_found && found == summary->metric ? type : summary->query.metric;
}

static void add_query(struct command_line *line, const struct command_view *view, struct arena *arena,
                      const struct task *task)
{
    const struct summary *summary = result_summary(view->result);
    struct buffer inexact = {0};
    struct query query = picks_as_patterns(view->result, arena, &inexact, task), usual = query_default();
    if (inexact.length)
        buffer_format(&line->caveats, "%sIts figures differ, as no option says exactly: %s.",
                      line->caveats.length ? " " : "", inexact.bytes);
    buffer_free(&inexact);
    if (query.filters.label_before)
        add_caveat(line, "No option compares two labels, so that is left out.");
    const bool loses_base = view->has_own_base && view->options.live_view == VIEW_LATEST && summary->base &&
                            !sources_saved_copy(summary->base);
    query.normalize &= (summary->base && !loses_base) || query.filters.base_time;
    query.metric = metric_name(summary);
    if (query.own_code) { /* which switches it on as well */
        words_add_option(&line->text, "mine", query.own_code);
        usual.mine = true;
    }
    words_add_changes(&line->text, query_options(), &query, &usual, sizeof query);
}

struct command_line command_line_make(const struct command_view *view, const struct task *task)
{
    struct command_line line = {0};
    struct arena arena = {0};
    buffer_add(&line.text, "ptui");
    add_sources(&line, view, &arena);
    add_query(&line, view, &arena, task);
    if (view->sort == TOP_CUM)
        words_add_option(&line.text, "cum", NULL);
    if (view->unfold)
        words_add_option(&line.text, "unfold", NULL);
    arena_free(&arena);
    return line;
}

void command_line_free(struct command_line *line)
{
    buffer_free(&line->text);
    buffer_free(&line->caveats);
}
