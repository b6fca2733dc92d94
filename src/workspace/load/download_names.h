/* Asking a service for the names of its addresses, at /symbol or /symbolz. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_DOWNLOAD_NAMES_H
#define PTUI_SRC_WORKSPACE_LOAD_DOWNLOAD_NAMES_H

#include "ptui/io/http.h"
#include "ptui/symbols/symbolize.h"

/* Asks the service to name the addresses for which there is no binary here. A failure is a note. */
void download_ask_names(const char *source, const struct symbolize_options *options,
                        const struct http_options *http, struct profile *profile, struct task *task);

#endif
