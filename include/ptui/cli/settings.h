/* The user's config file. */
#ifndef PTUI_CLI_SETTINGS_H
#define PTUI_CLI_SETTINGS_H

#include "ptui/cli/options.h"
#include "ptui/term/term.h"

/* Zeroed, these are the defaults. */
struct settings {
    struct buffer source_path, binary_path, trim_path;
    enum theme theme;
    bool without_mouse;
    key_aliases keys;
};

/* Takes in the text of a config file, which it changes. An error starts with the line's number. */
bool settings_parse(struct settings *settings, char *text, struct error *error);

/* Reads the file that the command names, else the usual one if it is there, and adds its directories after
 * the command's own. The settings must outlive the command, and be freed even after a failure. */
bool settings_load(struct settings *settings, struct command *command, struct error *error);

void settings_free(struct settings *settings);

#endif
