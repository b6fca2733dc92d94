#include "retired.h"

#include "ptui/base/option.h"

#define USE_SCREEN "ptui has no web interface: leave it out for the screen, or draw the call graph with --svg"
#define USE_FILE "ptui starts no viewer: write a file with --svg, --png or --pdf and --output, and open that"

static const struct {
    const char *name, *advice;
} retired[] = {
    {"http", USE_SCREEN},
    {"no_browser", USE_SCREEN},
    {"web", USE_FILE},
    {"eog", USE_FILE},
    {"evince", USE_FILE},
    {"gv", USE_FILE},
    {"weblist", "use --list, or the source pane"},
    {"kcachegrind", "write a file with --callgrind --output=FILE, and open that"},
    {"call_tree", "use --callees, or the tree pane"},
    {"topproto", "use --top --json"},
};

const char *retired_option_advice(const char *typed, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(retired); i++)
        if (option_is_named(retired[i].name, typed, length))
            return retired[i].advice;
    return NULL;
}
