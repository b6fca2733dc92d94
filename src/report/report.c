#include "ptui/report/report.h"

bool report_write(const struct report *report, struct error *error)
{
    const struct report_kind *kind = report->options.kind;
    return (report->options.json ? kind->json : kind->text)(report, error);
}
