#include "profile_menu.h"

#include <unistd.h>

#include "printing.h"
#include "ptui/base/text.h"
#include "ptui/workspace/load/load.h"
#include "ptui/workspace/load/sources/service.h"

/* NULL if the user wants none. */
static const char *ask(const struct service_profile *choices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        fprintf(stderr, "%3zu  %-14s %s\n", i + 1, choices[i].title, choices[i].meaning);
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
        for (size_t i = 0; i < count; i++)
            if (number == (int64_t)i + 1 || text_is_one_of(answer, choices[i].title))
                return choices[i].name;
    }
}

bool profile_menu_run(struct session_options *options, struct buffer *chosen, struct error *error)
{
    if (!service_needs_choice(options) || !isatty(STDIN_FILENO) || !isatty(STDERR_FILENO))
        return true;
    const char **source = &options->sources.items[0];
    print_to_user("ptui: asking for the profiles of ", load_shown_name(*source).text);
    struct service_profiles profiles = {0};
    if (!service_list(*source, &options->http, &profiles, NULL, error))
        return false;
    if (!profiles.list.count)
        fputs("It lists none, so ptui asks for a CPU profile.\n", stderr);
    const char *name =
        profiles.list.count ? ask(profiles.list.items, profiles.list.count) : SERVICE_CPU_PROFILE;
    if (name) {
        service_profile_url(chosen, *source, name, 0);
        *source = chosen->bytes;
    }
    service_profiles_free(&profiles);
    return name || error_set(error, "no profile was chosen");
}
