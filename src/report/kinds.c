#include "ptui/report/kinds.h"

#include "ptui/base/text.h"
#include "writers.h"

static const struct report_kind kinds[] = {
    {"top", ARGUMENT_NONE, NULL, "the functions that cost most", top_as_text, top_as_json},
    {"text", ARGUMENT_NONE, NULL, "the same", top_as_text, top_as_json},
    {"list", ARGUMENT_REQUIRED, "REGEX", "the source of matching functions, with costs by line", list_report,
     list_report},
    {"disasm", ARGUMENT_REQUIRED, "REGEX", "their assembly, with each instruction's cost", disasm_report,
     disasm_report},
    {"peek", ARGUMENT_REQUIRED, "REGEX", "the direct callers and callees of matching functions", peek_as_text,
     peek_as_json},
    {"tree", ARGUMENT_NONE, NULL, "the same for the 80 functions that cost most", peek_as_text, peek_as_json},
    {"callees", ARGUMENT_OPTIONAL, "NAME", "the tree below a function, or of the whole program",
     callees_report, callees_report, .warns = WARN_OF_PATHS},
    {"callers", ARGUMENT_OPTIONAL, "NAME", "the tree above a function, or above each one", callers_report,
     callers_report, .warns = WARN_OF_PATHS},
    {"folded", ARGUMENT_NONE, NULL, "a line for each stack, as flame graph tools read", folded_as_text,
     folded_as_json, .warns = WARN_OF_PATHS},
    {"flame", ARGUMENT_OPTIONAL, "NAME", "a flame graph as SVG, of all or around a function", flame_report,
     NULL, "svg", WARN_OF_PATHS},
    {"traces", ARGUMENT_NONE, NULL, "each sample, with its stack and labels", traces_as_text, traces_as_json,
     .warns = WARN_OF_PATHS},
    {"tags", ARGUMENT_NONE, NULL, "each label's values, with their shares", tags_as_text, tags_as_json,
     .warns = WARN_OF_TOTALS},
    {"timeline", ARGUMENT_OPTIONAL, "N", "when it happened, in N buckets and by thread", timeline_as_text,
     timeline_as_json, .warns = WARN_OF_TOTALS},
    {"notes", ARGUMENT_NONE, NULL, "a summary, and what to know before trusting the figures", notes_as_text,
     notes_as_json, .warns = WARN_OF_NOTHING},
    {"markdown", ARGUMENT_NONE, NULL, "a short report for a pull request or a ticket", markdown_report,
     .warns = WARN_OF_NOTHING},
    {"raw", ARGUMENT_NONE, NULL, "the profile's own tables", raw_as_text, .warns = WARN_OF_TOTALS},
    {"comments", ARGUMENT_NONE, NULL, "the profile's comments", comments_as_text, .warns = WARN_OF_TOTALS},
    {"proto", ARGUMENT_NONE, NULL, "the profile, merged and filtered, in pprof's format", proto_report, NULL,
     "pb.gz", WARN_OF_TOTALS},
    {"callgrind", ARGUMENT_NONE, NULL, "the call graph, for KCachegrind", callgrind_report},
    {"dot", ARGUMENT_NONE, NULL, "the call graph, for Graphviz", dot_report},
    {"svg", ARGUMENT_NONE, NULL, "the call graph drawn by Graphviz, as SVG", graphviz_report, NULL, "svg"},
    {"png", ARGUMENT_NONE, NULL, "the same, as PNG", graphviz_report, NULL, "png"},
    {"pdf", ARGUMENT_NONE, NULL, "the same, as PDF", graphviz_report, NULL, "pdf"},
    {"gif", ARGUMENT_NONE, NULL, NULL, graphviz_report, NULL, "gif"},
    {"ps", ARGUMENT_NONE, NULL, NULL, graphviz_report, NULL, "ps"},
};

const struct report_kind *report_kind_at(size_t index)
{
    return index < COUNT_OF(kinds) ? &kinds[index] : NULL;
}

const struct report_kind *report_kind_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(kinds[i].name, name))
            return &kinds[i];
    return NULL;
}
