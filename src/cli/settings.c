#include "ptui/cli/settings.h"

#include <strings.h>
#include <unistd.h>

#include "ptui/base/text.h"
#include "ptui/source/file.h"
#include "ptui/ui/input/actions.h"

static char *trim(char *text)
{
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t\r", end[-1]);)
        *--end = '\0';
    return text;
}

/* Drops the quotes around a value, and a comment after it. */
static const char *bare_value(char *text)
{
    text = trim(text);
    char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    const char *rest = closing ? closing + 1 + strspn(closing + 1, " \t") : NULL;
    if (rest && (!*rest || *rest == '#')) {
        *closing = '\0';
        return text + 1;
    }
    for (char *at = text; *at; at++)
        if (strchr(" \t", *at) && at[1] == '#')
            at[1] = '\0';
    return trim(text);
}

static bool parse_key(const char *name, int *key, struct error *error)
{
    static const char *const arrows[] = {"Up", "Down", "Left", "Right"};
    struct buffer described = {0};
    int found = 0;
    for (int candidate = 1; candidate < MOUSE_CLICK && !found; candidate++) {
        if ((candidate > PRESS_BACKSPACE && candidate < PRESS_UP) || candidate == PRESS_DELETE)
            continue;
        buffer_cut(&described, 0);
        if (candidate >= PRESS_UP && candidate <= PRESS_RIGHT)
            buffer_add(&described, arrows[candidate - PRESS_UP]);
        else
            key_describe(&described, candidate);
        if (described.length > 1 ? strcasecmp(name, described.bytes) == 0 : text_equal(name, described.bytes))
            found = candidate;
    }
    buffer_free(&described);
    *key = found;
    return found || error_usage(error, "\"%s\" is no key; write one as j, Ctrl-N, Space, PgDn or Left", name);
}

static bool add_alias(struct settings *settings, const char *pressed, const char *meant, struct error *error)
{
    struct key_alias alias;
    if (!parse_key(pressed, &alias.pressed, error) || !parse_key(meant, &alias.meant, error))
        return false;
    bool is_bound = false;
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++)
        is_bound |= action_for_key(pane, alias.meant) != ACTION_NONE;
    if (!is_bound)
        return error_usage(error, "the key %s does nothing in ptui; ? on the screen lists those that do",
                           meant);
    if (alias.pressed == CONTROL('C') || alias.pressed == CONTROL('Z') || alias.pressed == CONTROL('\\'))
        return error_usage(error, "%s belongs to the terminal", pressed);
    for (size_t i = 0; i < settings->keys.count; i++)
        if (settings->keys.items[i].pressed == alias.pressed)
            return error_usage(error, "the key %s is set twice", pressed);
    vec_push(&settings->keys, alias);
    return true;
}

static void add_directories(struct buffer *out, const char *list)
{
    const char *home = getenv("HOME");
    struct buffer directory = {0};
    while (text_next_item(&list, ':', &directory)) {
        const bool is_at_home = home && text_starts(directory.bytes, "~/");
        buffer_format(out, "%s%s%s", out->length ? ":" : "", is_at_home ? home : "",
                      directory.bytes + is_at_home);
    }
    buffer_free(&directory);
}

static bool set_theme(struct settings *settings, const char *name, struct error *error)
{
    static const char *const names[] = {
        [THEME_RICH] = "rich", [THEME_BASIC] = "basic", [THEME_MONO] = "mono"};
    for (enum theme theme = 0; theme < COUNT_OF(names); theme++) {
        if (text_equal(name, names[theme])) {
            settings->theme = theme;
            return true;
        }
    }
    return error_usage(error, "the theme is rich, basic or mono, not \"%s\"", name);
}

static bool take_line(struct settings *settings, char *line, struct error *error)
{
    /* The key that is being set may itself be an equals sign. */
    const bool is_key = text_starts(line, "key ") || text_starts(line, "key\t");
    char *name = is_key ? trim(line + strlen("key")) : line, *equals = strchr(name + is_key, '=');
    if (!equals)
        return error_usage(error, "it is not of the form name = value");
    *equals = '\0';
    name = trim(name);
    const char *value = bare_value(equals + 1);
    if (is_key)
        return add_alias(settings, name, value, error);
    if (text_equal(name, "theme"))
        return set_theme(settings, value, error);
    if (text_equal(name, "mouse")) {
        bool mouse = true;
        const bool ok = option_parse_switch(name, value, &mouse, error);
        settings->without_mouse = !mouse;
        return ok;
    }
    struct buffer *list = text_equal(name, "source_path")   ? &settings->source_path
                          : text_equal(name, "binary_path") ? &settings->binary_path
                          : text_equal(name, "trim_path")   ? &settings->trim_path
                                                            : NULL;
    if (!list)
        return error_usage(
            error,
            "\"%s\" is no setting; there are source_path, binary_path, trim_path, theme, mouse and key",
            name);
    add_directories(list, value);
    return true;
}

bool settings_parse(struct settings *settings, char *text, struct error *error)
{

    for (size_t number = 1; text; number++) {
        char *line = trim(strsep(&text, "\n"));
        if (strchr(line, '\r'))
            return error_usage(error, "line %zu: it has a carriage return inside", number);
        if (*line && *line != '#' && !take_line(settings, line, error))
            return error_usage(error, "line %zu: %s", number, error->message);
    }
    return true;
}

static bool read_file(struct settings *settings, const char *path, struct error *error)
{
    struct source_file *file = source_read(path, error);
    struct buffer text = {0};
    buffer_add(&text, "");
    for (int32_t number = 1; source_has_line(file, number); number++)
        buffer_format(&text, "%s\n", source_line(file, number));
    const bool ok = file && settings_parse(settings, text.bytes, error);
    buffer_free(&text);
    source_free(file);
    return ok || error_usage(error, "%s: %s", path, error->message);
}

static void put_after(const char **given, struct buffer *own)
{
    if (*given && own->length) {
        struct buffer both = {0};
        buffer_format(&both, "%s:%s", *given, own->bytes);
        buffer_free(own);
        *own = both;
    }
    *given = own->length ? own->bytes : *given;
}

bool settings_load(struct settings *settings, struct command *command, struct error *error)
{
    const char *directory = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    struct buffer path = {0};
    if (command->config)
        buffer_add(&path, text_equal(command->config, "none") ? "" : command->config);
    else if (directory && *directory == '/')
        buffer_format(&path, "%s/ptui/config", directory);
    else if (home && *home)
        buffer_format(&path, "%s/.config/ptui/config", home);
    const bool is_absent = !path.length || (!command->config && access(path.bytes, F_OK) != 0);
    const bool ok = is_absent || read_file(settings, path.bytes, error);
    buffer_free(&path);
    put_after(&command->session.source_path, &settings->source_path);
    put_after(&command->session.binary_path, &settings->binary_path);
    put_after(&command->query.trim_path, &settings->trim_path);
    command->session.trim_path = command->query.trim_path;
    command->mouse &= !settings->without_mouse;
    return ok;
}

void settings_free(struct settings *settings)
{
    buffer_free(&settings->source_path);
    buffer_free(&settings->binary_path);
    buffer_free(&settings->trim_path);
    vec_free(&settings->keys);
}
