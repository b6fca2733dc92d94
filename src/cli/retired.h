/* pprof's options that have no meaning here. */
#ifndef PTUI_SRC_CLI_RETIRED_H
#define PTUI_SRC_CLI_RETIRED_H

#include <stddef.h>

/* Returns what to use in place of the option, or NULL if it is not one of them. */
const char *retired_option_advice(const char *typed, size_t length);

#endif
