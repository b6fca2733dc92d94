#include "ptui/base/text.h"
#include "exercise.h"
#include "ptui/base/path.h"
#include "ptui/base/timestamp.h"
#include "ptui/cli/settings.h"
#include "ptui/io/url.h"
#include "ptui/runtimes/names.h"
#include "ptui/source/file.h"
#include "ptui/source/syntax.h"
#include "symbols/object/name_list.h"
#include "workspace/load/sources/lists.h"

static void read_as_file(struct input input, const char *text)
{
    static const char *const languages[] = {"a.go",   "a.c", "a.rs", "a.py", "a.js",
                                            "a.java", "a.s", "a.rb", "a.php"};
    struct error error;
    source_free(source_read(input.path, &error));
    name_list_free(name_list_read(input.path, input.dice % 2 ? LIST_KALLSYMS : LIST_JIT_MAP));
    uint8_t *tokens = memory_zeroed(strlen(text) + 1, 1);
    syntax_colour(languages[input.dice / 2 % COUNT_OF(languages)], text, tokens);
    free(tokens);
}

static void read_as_list(struct input input)
{
    char name[64];
    snprintf(name, sizeof name, "@%s", input.path);
    text_vec sources = {0};
    struct arena texts = {0};
    struct error error;
    vec_push(&sources, name);
    (void)lists_expand(&sources, &texts, &error);
    vec_free(&sources);
    arena_free(&texts);
}

static void read_as_line(char *line)
{
    struct buffer out = {0};
    for (enum name_detail detail = DETAIL_SHORT; detail < DETAIL_LINKER; detail++)
        demangle_function(line, "a.cc", detail, &out);
    name_package(&out, line, "");
    name_identifier(&out, line);
    path_clean(&out, line);
    url_shown(&out, line);
    url_rewrite(&out, line, "/debug/pprof/", url_seconds(line));
    int64_t timestamp = 0;
    if (timestamp_parse(line, INT64_C(1700000000000), &timestamp))
        (void)timestamp_text(timestamp);
    buffer_free(&out);

    /* Only parsed: nothing is opened or fetched. */
    char program[] = "ptui";
    struct command command;
    struct error error;
    if (*line == '-' && !strchr(line, '@')) {
        command_parse(&command, 2, (char *[]){program, line}, &error);
        command_free(&command);
    }
}

void exercise_text(struct input input)
{
    struct buffer text = {0};
    buffer_add_bytes(&text, input.bytes, input.size);
    read_as_file(input, buffer_text(&text));
    read_as_list(input);
    struct settings settings = {0};
    struct error error;
    char *copy = memory_copy_text(buffer_text(&text));
    (void)settings_parse(&settings, copy, &error);
    settings_free(&settings);
    free(copy);
    for (char *rest = text.bytes; rest;)
        read_as_line(strsep(&rest, "\n"));
    buffer_free(&text);
}
