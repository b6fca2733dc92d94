/* The profile as the query sees it. */
#ifndef PTUI_ANALYSIS_VIEWS_EXPORT_H
#define PTUI_ANALYSIS_VIEWS_EXPORT_H

#include "ptui/analysis/engine/result.h"

/* Returns the samples that the filters leave, with the frames and labels that they leave and with every
 * metric. A base's samples are negated and, if `marks_base`, labelled as pprof's -diff_base does. */
struct profile *result_export(const struct result *result, bool marks_base, struct error *error);

#endif
