#include "live_options.h"

#include <ctype.h>
#include <math.h>

#include "ptui/base/text.h"
#include "ptui/workspace/feed.h"

enum {
    FILE_INTERVAL = 500,
    FETCH_INTERVAL = 5000,
    SHORTEST_INTERVAL = 100,
    LONGEST_INTERVAL = 24 * 3600 * 1000
};

/* Returns the milliseconds in "10", "500ms" or "1m30s"; 0 for anything else. */
static double parse_interval(const char *text)
{
    double total = 0;
    for (const char *at = text; *at;) {
        char *end = NULL;
        const double number = strtod(at, &end);
        const double size = text_starts(end, "ms")                 ? 1
                            : *end == 's' || (!*end && at == text) ? 1e3
                            : *end == 'm'                          ? 60e3
                            : *end == 'h'                          ? 3600e3
                                                                   : 0;
        if (!isdigit((unsigned char)*at) || size == 0)
            return 0;
        total += number * size;
        at = end + (size == 1 ? 2 : *end != '\0');
    }
    return total;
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
    const double usual = feed_only_watches(&command->workspace) ? FILE_INTERVAL : FETCH_INTERVAL;
    const double interval =
        !*command->live || text_equal(command->live, "true") ? usual : parse_interval(command->live);
    if (interval < SHORTEST_INTERVAL || interval > LONGEST_INTERVAL)
        return error_usage(error, "live needs an interval from 100ms to 24h, such as 10s, not \"%s\"",
                           command->live);
    command->workspace.live_milliseconds = llround(interval);
    return take_view(command, error);
}
