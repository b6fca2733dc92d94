#include "profile_menu.h"

#include <unistd.h>

#include "printing.h"
#include "ptui/base/text.h"
#include "ptui/formats/go/service_index.h"
#include "ptui/io/url.h"
#include "ptui/workspace/load/load.h"

static const struct choice {
    const char *name, *meaning;
} known[] = {
    {"profile", "where CPU time goes (records for 30 seconds)"},
    {"heap", "what holds memory now"},
    {"allocs", "what has allocated memory since the start"},
    {"goroutine", "what every goroutine is doing now"},
    {"mutex", "who held locks that others waited for, if switched on"},
    {"block", "who waited for channels and locks, if switched on"},
    {"goroutineleak", "goroutines that can never wake up"},
    {"threadcreate", "what started the system's threads"},
};

typedef VEC(struct choice) choice_vec;

/* Empty if the page is not Go's list. */
static choice_vec order_choices(const struct intern *names)
{
    choice_vec choices = {0};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (intern_find_text(names, known[i].name) != NONE)
            vec_push(&choices, known[i]);
    for (uint32_t id = 0; choices.count && id < intern_count(names); id++) {
        size_t i = 0;
        while (i < COUNT_OF(known) && !text_equal(known[i].name, intern_text(names, id)))
            i++;
        if (i == COUNT_OF(known))
            vec_push(&choices, (struct choice){intern_text(names, id), "a profile of the service's own"});
    }
    return choices;
}

static const char *title_of(const struct choice *choice)
{
    return text_equal(choice->name, "profile") ? "cpu" : choice->name;
}

/* NULL if the user wants none. */
static const char *ask(const choice_vec *choices)
{
    for (size_t i = 0; i < choices->count; i++)
        fprintf(stderr, "%3zu  %-14s %s\n", i + 1, title_of(&choices->items[i]), choices->items[i].meaning);
    for (;;) {
        fputs("Which one? Type a number or a name, or q to quit [1]: ", stderr);
        /* A terminal gives one line for each read, so keys that are typed ahead stay for the screen. */
        char answer[256] = "";
        if (read(STDIN_FILENO, answer, sizeof answer - 1) <= 0) {
            fputc('\n', stderr);
            return NULL;
        }
        answer[strcspn(answer, " \r\n")] = '\0';
        if (text_equal(answer, "q"))
            return NULL;
        int64_t number = 1;
        if (*answer && !text_to_integer(answer, &number))
            number = 0;
        for (size_t i = 0; i < choices->count; i++)
            if (number == (int64_t)i + 1 || text_is_one_of(answer, title_of(&choices->items[i])))
                return choices->items[i].name;
    }
}

static bool choose(const char *page, const char **source, struct buffer *chosen, struct error *error)
{
    struct intern names = {0};
    service_index_read(page, &names);
    choice_vec choices = order_choices(&names);
    const char *name = choices.count ? ask(&choices) : "profile";
    if (!choices.count)
        fputs("It lists none, so ptui asks for a CPU profile.\n", stderr);
    if (name) {
        struct buffer path = {0};
        buffer_format(&path, SERVICE_INDEX_PATH "%s", name);
        url_rewrite(chosen, *source, path.bytes, 0);
        buffer_free(&path);
        *source = chosen->bytes;
    }
    const bool ok = name || error_set(error, "no profile was chosen");
    vec_free(&choices);
    intern_free(&names);
    return ok;
}

bool offer_profiles(struct workspace_options *options, struct buffer *chosen, struct error *error)
{
    if (options->sources.count != 1 || options->pyroscope.url || options->http.seconds > 0 ||
        !isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return true;
    const char **source = &options->sources.items[0];
    const struct url_part path = url_split(*source).path;
    const bool is_index = text_among("/debug/pprof /debug/pprof/", path.start, (size_t)path.length);
    if (!(url_is_bare(*source) || (is_index && url_is_source(*source))) || url_seconds(*source))
        return true;
    print_to_user("ptui: asking for the profiles of ", load_shown_name(*source).text);
    struct buffer index = {0};
    url_rewrite(&index, *source, SERVICE_INDEX_PATH, -1);
    struct http_reply reply;
    const bool is_listed =
        http_fetch(&(struct http_request){index.bytes}, &options->http, &reply, NULL, error);
    if (!is_listed && !reply.status)
        error_format(error, error->is_usage, "%s: %s", load_shown_name(*source).text, error->message);
    const bool ok = reply.status && choose(is_listed ? buffer_text(&reply.body) : "", source, chosen, error);
    buffer_free(&reply.body);
    buffer_free(&index);
    return ok;
}
