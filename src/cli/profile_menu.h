/* Letting the user pick one of the profiles that a service lists. */
#ifndef PTUI_SRC_CLI_PROFILE_MENU_H
#define PTUI_SRC_CLI_PROFILE_MENU_H

#include "ptui/workspace/load/sources/options.h"

/* If the only source is a bare host:port and someone is at the keyboard, asks which profile is wanted, and
 * replaces the source. The new one is kept in `chosen`. */
bool profile_menu_run(struct session_options *options, struct buffer *chosen, struct error *error);

#endif
