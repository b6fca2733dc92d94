/* The page on which a Go service lists its profiles. */
#ifndef PTUI_FORMATS_GO_SERVICE_INDEX_H
#define PTUI_FORMATS_GO_SERVICE_INDEX_H

#include "ptui/base/intern.h"

#define SERVICE_INDEX_PATH "/debug/pprof/"

/* Adds the profiles that the page links to. Each name is safe to show, and to put after the path above. */
void service_index_read(const char *page, struct intern *names);

#endif
