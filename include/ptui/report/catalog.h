/* What a Pyroscope server has, as text or JSON. */
#ifndef PTUI_REPORT_CATALOG_H
#define PTUI_REPORT_CATALOG_H

#include <stdio.h>

#include "ptui/workspace/workspace.h"

/* Asks the server. Writes nothing if that fails. */
bool catalog_report(const struct workspace_options *options, bool as_json, FILE *out, struct error *error);

#endif
