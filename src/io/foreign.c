#include "ptui/io/foreign.h"

#include <string.h>

#include "ptui/base/text.h"

enum { HEAD_SIZE = 512, REPORT_HEAD_SIZE = 4096, QUOTED_LENGTH = 60, TAR_MAGIC_OFFSET = 257 };

static const struct {
    const char *magic, *cause;
} signatures[] = {
    {"\x7f"
     "ELF",
     "is a program, not a profile: name the profile after it"},
    {"\x02\x21\x4c\x18", "is compressed with LZ4's legacy format: pipe it through lz4 -dc"},
    {"\xcf\xfa\xed\xfe", "is a program for macOS, not a profile"},
    {"JAVA PROFILE 1.0", "is a Java heap dump, not a profile: open it with Eclipse MAT or VisualVM"},
    {"go1.7 heap dump", "is a Go heap dump, not a profile: write one with pprof.WriteHeapProfile"},
    {"gmon\1", "is gprof's output, which has no stacks: use ptui --record or perf record -g instead"},
    {"SIMPLEPERF", "is Android's simpleperf output: convert the perf.data with pprof_proto_generator.py"},
    {"\xfd"
     "7zXZ",
     "is compressed with xz: pipe it through xz -dc"},
    {"BZh", "is compressed with bzip2: pipe it through bzip2 -dc"},
    {"PK\x03\x04", "is a zip archive: unpack it, and open the profile inside"},
    {"memray", "is memray's capture: convert it with memray transform speedscope, and open the result"},
    {"Nettrace",
     "is .NET's nettrace: convert it with dotnet-trace convert --format speedscope, and open the result"},
    {"\xdc\xdf"
     "JSLB",
     "is the Firefox Profiler's binary container: open it there, and download it as JSON"},
    {"v8-version,", "is the log of node --prof: record with node --cpu-prof instead"},
};

#define PERF_REPORT "is what perf report printed: open the perf.data itself"
#define INSTRUMENTS "is from Instruments: open it in speedscope and export it, or record with samply"
#define PPROF_REPORT "is a report that pprof or ptui printed: open the profile itself"

/* Texts of other tools. Each has a line that starts with `mark` after any blanks, and one with `second`. */
static const struct {
    const char *mark, *second, *cause;
} reports[] = {
    {"ms_print arguments:", "", "is what ms_print printed: open the massif.out file itself"},
    {"Profile data file '", "", "is what callgrind_annotate printed: open the callgrind.out file itself"},
    {"MOST CALLS TO ALLOCATION FUNCTIONS", "", "is what heaptrack_print printed: open heaptrack's own file"},
    {"jdk.ExecutionSample {", "", "is what jfr print printed: open the .jfr file itself"},
    {"<trace-query-result>", "", INSTRUMENTS},
    {"Weight\tSelf Weight\t", "", INSTRUMENTS},
    {"Running Time\tSelf", "", INSTRUMENTS},
    {"# To display the perf.data header", "", PERF_REPORT},
    {"# Samples: ", "# Overhead ", PERF_REPORT},
    {"# Samples: ", "# Children ", PERF_REPORT},
    {"Performance counter stats for ", "",
     "is what perf stat printed, which has no stacks: use ptui --record or perf record -g"},
    {"# tracer: ", "", "is the output of ftrace: use ptui --record or perf record -g instead"},
    {"Showing nodes accounting for ", "flat  flat%", PPROF_REPORT},
    {"-----------+-------", "Type: ", PPROF_REPORT},
    {"PeriodType: ", "Samples:", PPROF_REPORT},
    {"Flat profile:", "Each sample counts as ",
     "is gprof's report, which has no stacks: use ptui --record or perf record -g instead"},
    {"Full thread dump ", "",
     "is a Java thread dump: fold it with FlameGraph's stackcollapse-jstack.pl, and open the result"},
    {"--- Execution profile ---", "",
     "is async-profiler's summary: record with -o jfr or -o collapsed instead"},
    {"Analysis of sampling ", "",
     "is the report of macOS's sample: fold it with FlameGraph's stackcollapse-sample.awk, and open the "
     "result"},
    {"#0  ", "#1  ",
     "is a debugger's backtrace: fold it with FlameGraph's stackcollapse-gdb.pl, and open the result"},
    {"Process ", "Python v", "is what py-spy dump printed: record with py-spy record -f raw"},
    {"ncalls  tottime  percall", "",
     "is the report of Python's cProfile: give it -o FILE, and open that file"},
    {"% time     seconds  usecs/call", "",
     "is strace's summary, which has no stacks: use ptui --record or perf record -g"},
};

size_t foreign_text_length(const uint8_t *head, size_t size)
{
    size_t length = 0;
    while (length < size && (head[length] >= ' ' || (head[length] && strchr("\a\t\r\n\x1b", head[length]))))
        length++;
    return length;
}

static int quotable_length(const char *text, const char *stops)
{
    const size_t length = strcspn(text, stops);
    return length < QUOTED_LENGTH ? (int)length : QUOTED_LENGTH;
}

static size_t count_bytes(const uint8_t *head, size_t size, const char *wanted)
{
    const size_t length = strlen(wanted);
    const uint8_t *end = head + size;
    size_t count = 0;
    for (const uint8_t *at = head; (at = memchr(at, *wanted, (size_t)(end - at))); at++)
        count += (size_t)(end - at) >= length && memcmp(at, wanted, length) == 0;
    return count;
}

/* Numbers of any size soon break UTF-8's rules. This lets pass what merely looks like it. */
static bool is_utf8(const uint8_t *head, size_t size)
{
    for (size_t i = 1; i < size; i++)
        if (head[i - 1] < 0x80 ? (head[i] & 0xc0) == 0x80 : head[i - 1] >= 0xc0 && (head[i] & 0xc0) != 0x80)
            return false;
    return head[0] == 0x0a || head[0] == 0x48; /* how pprof's writers start */
}

const char *foreign_text_damage(const uint8_t *head, size_t size)
{
    enum { ENOUGH = 3, LONG_ENOUGH = 1024 };
    if (foreign_text_length(head, size) == size || size < ENOUGH)
        return NULL;
    const bool was_gzip = head[0] == 0x1f && head[1] != 0x8b && memchr(head, 8, size < 5 ? size : 5);
    if (was_gzip || count_bytes(head, size, "\xef\xbf\xbd") >= ENOUGH ||
        (size >= LONG_ENOUGH && is_utf8(head, size)))
        return "replaced the bytes that are not letters";
    const size_t line_ends = count_bytes(head, size, "\n");
    return line_ends >= ENOUGH && count_bytes(head, size, "\r\n") == line_ends
               ? "put a carriage return before each line feed"
               : NULL;
}

static bool has_line(const char *text, const char *start)
{
    for (const char *at = text; *at; at = strchrnul(at, '\n')) {
        at += strspn(at, " \t\r\n");
        if (text_starts(at, start))
            return true;
    }
    return false;
}

bool foreign_check_report(const uint8_t *head, size_t size, struct error *error)
{
    char text[REPORT_HEAD_SIZE + 1] = {0};
    memcpy(text, head, foreign_text_length(head, size < REPORT_HEAD_SIZE ? size : REPORT_HEAD_SIZE));
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        if (has_line(text, reports[i].mark) && has_line(text, reports[i].second))
            return error_set(error, "%s", reports[i].cause);
    return true;
}

static bool refuse_text(const char *text, struct error *error)
{
    static const char title_tag[] = "<title>";
    text += strspn(text, " \t\r\n");
    if (!*text)
        return error_set(error, "is empty, apart from white space");
    if (strstr(text, "<svg") && (text_starts(text, "<?xml") || text_starts(text, "<svg")))
        return error_set(
            error,
            "is an SVG picture, not a profile: open the file that it was drawn from, such as the folded "
            "stacks that flamegraph.pl was given, or the perf.data that cargo flamegraph leaves");
    if (strstr(text, "<trace-query-result") || strstr(text, "<trace-toc"))
        return error_set(error, INSTRUMENTS);
    if (*text != '<' || text_starts(text, "<?xml"))
        return error_set(error, "is text, not a profile that ptui reads: it starts \"%.*s\"",
                         quotable_length(text, "\r\n"), text);
    const char *title = strcasestr(text, title_tag);
    if (!title)
        return error_set(error, "is an HTML page, not a profile: check the address that it came from");
    title += strlen(title_tag);
    title += strspn(title, " \t\r\n");
    return error_set(error, "is an HTML page (\"%.*s\"), not a profile: check the address that it came from",
                     quotable_length(title, "<\r\n"), title);
}

bool foreign_check(const uint8_t *head, size_t size, struct error *error)
{
    if (!size)
        return error_set(error, "is empty");
    if (!foreign_check_report(head, size, error))
        return false;
    char text[HEAD_SIZE + 1] = {0};
    size = size < HEAD_SIZE ? size : HEAD_SIZE;
    memcpy(text, head, size);
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_starts(text, signatures[i].magic))
            return error_set(error, "%s", signatures[i].cause);
    if (text_starts(text + TAR_MAGIC_OFFSET, "ustar") && strlen(text) < TAR_MAGIC_OFFSET)
        return error_set(error, "is a tar archive: unpack it, and open the profile inside");
    return foreign_text_length(head, size) < size || refuse_text(text, error);
}
