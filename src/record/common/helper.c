#include "helper.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"

static const char *log_of(struct take *take)
{
    return take_text(take, "%s/helper.log", take->scratch);
}

static text_vec list_words(const char *const *words)
{
    text_vec list = {0};
    for (const char *const *word = words; *word; word++)
        vec_push(&list, word == words ? path_base(*word) : *word);
    return list;
}

void helper_show(struct take *take, const char *const *words)
{
    struct launch launch = {.arguments = list_words(words)};
    take_add_command(take, &launch);
    launch_free(&launch);
}

bool helper_start(struct take *take, struct child *helper, const char *const *words, const char *input,
                  const char *output, struct error *error)
{
    const int writing = O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC;
    struct launch launch = {words[0], .input = open(input ? input : "/dev/null", O_RDONLY | O_CLOEXEC),
                            .output = open(output ? output : log_of(take), writing, 0600),
                            .errors = open(log_of(take), writing, 0600), .is_helper = true};
    launch.arguments = list_words(words);
    const bool has_files = launch.input >= 0 && launch.output >= 0 && launch.errors >= 0;
    const bool ok = (has_files || error_set(error, "%s: cannot be started: %s", words[0], strerror(errno))) &&
                    child_create(helper, &launch, error) && child_release(helper, error);
    close(launch.input);
    close(launch.output);
    close(launch.errors);
    launch_free(&launch);
    return ok;
}

const char *helper_last_words(struct take *take)
{
    const char *last = "it did not say why";
    char line[512];
    FILE *file = fopen(log_of(take), "re");
    while (file && fgets(line, sizeof line, file)) {
        size_t length = strcspn(line, "\n");
        length -= length && line[length - 1] == '.';
        if (length && *line != '\t' && *line != ' ') /* a stack trace follows the cause */
            last = take_text(take, "%.*s", (int)length, line);
    }
    if (file)
        fclose(file);
    return last;
}

bool helper_run(struct take *take, const char *const *words, const char *input, const char *output,
                struct error *error)
{
    struct child helper;
    return helper_start(take, &helper, words, input, output, error) &&
           (child_wait(&helper) == 0 ||
            error_set(error, "%s failed: %s.", path_base(words[0]), helper_last_words(take)));
}
