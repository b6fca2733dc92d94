/* A short report in GitHub's Markdown, for a pull request or a ticket. */
#ifndef PTUI_REPORT_MARKDOWN_H
#define PTUI_REPORT_MARKDOWN_H

#include "ptui/report/command_line.h"

/* Writes the report, with the command for `view`. Of the session it uses only the source finder, so the
 * worker may call it. Errors in writing are left in the report's stream. */
void markdown_write(const struct report *report, const struct command_view *view);

#endif
