#include "live_options.h"

#include "ptui/base/timestamp.h"

#include "ptui/base/text.h"
#include "ptui/workspace/live/feed.h"

enum {
    FILE_INTERVAL = 500,
    FETCH_INTERVAL = 5000,
    SHORTEST_INTERVAL = 100,
    LONGEST_INTERVAL = 24 * 3600 * 1000
};

/* Returns the milliseconds in "10", "500ms" or "1m30s"; 0 for anything else. */
static int64_t parse_interval(const char *text)
{
    const bool is_bare = !text[strspn(text, "0123456789.")];
    struct buffer span = {0};
    buffer_format(&span, "%s%s", text, is_bare ? "s" : "");
    int64_t milliseconds = 0;
    const bool ok = timestamp_parse_span(span.bytes, &milliseconds);
    buffer_free(&span);
    return ok ? milliseconds : 0;
}

static bool take_view(struct command *command, struct error *error)
{
    static const char *const names[VIEW_COUNT] = {"latest", "sum", "change"};
    enum live_view view = VIEW_LATEST;
    while (command->live_view && view < VIEW_COUNT && !text_equal(command->live_view, names[view]))
        view++;
    command->workspace.live_view = view;
    return view < VIEW_COUNT ||
           error_usage(error, "live_view is latest, sum or change, not \"%s\"", command->live_view);
}

bool take_live_options(struct command *command, struct error *error)
{
    if (!command->live || text_equal(command->live, "false"))
        return !command->live_view || error_usage(error, "--live_view needs --live");
    if (command->report.kind || command->output)
        return error_usage(error,
                           "--live is for the screen, and a report is written once: leave out one of them");
    const int64_t usual = feed_only_watches(&command->workspace) ? FILE_INTERVAL : FETCH_INTERVAL;
    const int64_t interval =
        !*command->live || text_equal(command->live, "true") ? usual : parse_interval(command->live);
    if (interval < SHORTEST_INTERVAL || interval > LONGEST_INTERVAL)
        return error_usage(error, "live needs an interval from 100ms to 24h, such as 10s, not \"%s\"",
                           command->live);
    command->workspace.live_milliseconds = interval;
    return take_view(command, error);
}
