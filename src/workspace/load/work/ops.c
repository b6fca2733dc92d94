#include "ops.h"

#include <math.h>
#include <sys/stat.h>

#include "benchmarks.h"
#include "ptui/base/path.h"
#include "ptui/base/quote.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/advice.h"
#include "ptui/workspace/load/load.h"
#include "ptui/workspace/notes/note.h"

/* Up to here a double holds every whole number. */
static const double most_ops = 0x1p53;

/* Whether it is meant as a number: 5000, 5,000, 5_000, 5e3, or 5000x as in -benchtime. */
static bool is_numeral(const char *value)
{
    const char *digits = value + (*value == '-' || *value == '+');
    return !*value || (*digits >= '0' && *digits <= '9' && !digits[strspn(digits, "0123456789,_.eE+-x")]);
}

/* Returns 0 unless it is a whole number in range. */
static int64_t parse_numeral(const char *value)
{
    struct buffer digits = {0};
    for (const char *at = value; *at; at++) {
        const bool parts_thousands = (*at == ',' || *at == '_') && strspn(at + 1, "0123456789") == 3;
        if (!parts_thousands && (*at != 'x' || at[1]))
            buffer_add_bytes(&digits, at, 1);
    }
    char *end = NULL;
    const char *text = buffer_text(&digits);
    const double number = strtod(text, &end);
    /* 5.000 is five thousand in many countries. */
    const bool ok = !*end && !strchr(text, 'x') && (!strchr(text, '.') || strpbrk(text, "eE")) &&
                    number >= 1 && number <= most_ops && number == floor(number);
    buffer_free(&digits);
    return ok ? (int64_t)number : 0;
}

static bool check_side(const struct ops_request *request, const char *noun, struct error *error)
{
    const size_t given = request->values->count;
    if (given != request->count)
        return error_usage(
            error, "--%s is given %zu time%s, for %zu %s%s: give it once for each, in their order",
            request->option, given, text_plural(given), request->count, noun, text_plural(request->count));
    for (size_t i = 0; i < given; i++) {
        const char *value = request->values->items[i];
        if (is_numeral(value) && !parse_numeral(value))
            return error_usage(
                error,
                "--%s needs a whole number from 1 to 9e15, or a file with the output of go test "
                "-bench, not \"%s\"",
                request->option, value);
    }
    return true;
}

bool ops_check(const struct ops_request *subject, const struct ops_request *base, struct error *error)
{
    if (!subject->values->count && !base->values->count)
        return true;
    if (base->values->count && !base->count)
        return error_usage(error, "--base_ops needs something to compare with: give --diff_base");
    if (!subject->values->count || (base->count && !base->values->count))
        return error_usage(error,
                           "--%s is missing: a comparison per operation needs both --ops and --base_ops",
                           (subject->values->count ? base : subject)->option);
    return check_side(subject, "source", error) && check_side(base, "base", error);
}

static bool read_logs(struct benchmark_run *runs, const struct ops_request *request, struct error *error)
{
    for (size_t i = 0; i < request->count; i++) {
        const char *value = request->values->items[i];
        runs[i].log_name = load_source_name(value);
        if (!is_numeral(value) && !benchmark_log_read(&runs[i].log, value, error))
            return error_set(error, "--%s: %s: %s", request->option, runs[i].log_name, error->message);
    }
    return true;
}

static bool is_file(const char *path)
{
    struct stat status;
    return !text_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* A sum does not keep its parts, so a benchmark's profile, which is small, is read once more. */
static void count_rounds(struct benchmark_run *run, const struct benchmark_stacks *of_sum, const char *part,
                         struct profile *sum, struct task *task)
{
    struct error ignored;
    struct profile *own =
        part && intern_count(&of_sum->functions) && is_file(part) ? load_profile(part, task, &ignored) : NULL;
    struct benchmark_stacks stacks = own ? benchmark_stacks_find(own) : (struct benchmark_stacks){0};
    const bool is_named = intern_count(&stacks.functions) > 0;
    rounds_count(run, is_named ? &stacks : of_sum, is_named || !part, sum);
    benchmark_stacks_free(&stacks);
    profile_free(own);
}

static void count_benchmarks(struct profile *sum, struct benchmark_run *runs,
                             const struct ops_request *request, struct task *task)
{
    struct work *work = &sum->work;
    struct benchmark_stacks stacks = benchmark_stacks_find(sum);
    benchmarks_list(sum, &stacks, runs, request->count);
    size_t logs = 0;
    for (size_t i = 0; i < request->count; i++) {
        if (runs[i].log.results.count) {
            count_rounds(&runs[i], &stacks, request->count > 1 ? request->sources[i] : NULL, sum, task);
            logs++;
        }
    }
    benchmark_stacks_free(&stacks);
    if (logs == request->count) {
        benchmarks_add_up(work, runs, request->count);
    } else { /* a bare number does not say which benchmarks it counts */
        work_free(work);
        *work = (struct work){0};
    }
}

static bool add_up(struct work *work, const struct benchmark_run *runs, const struct ops_request *request,
                   struct error *error)
{
    for (size_t source = 0; source < request->count; source++) {
        const struct benchmark_run *run = &runs[source];
        double ops = run->ops ? 0 : (double)parse_numeral(request->values->items[source]);
        for (size_t i = 0; run->ops && i < run->log.results.count; i++)
            ops += run->ops[i];
        if (ops + (double)work->ops > most_ops)
            return error_set(error, "--%s: %s: the operations add up to more than 9e15", request->option,
                             run->log_name);
        vec_push(&work->by_source, llround(ops));
        work->ops += llround(ops);
    }
    return true;
}

static bool check_whole(const struct profile *sum, const struct ops_request *request, struct error *error)
{
    const struct raw_note *failure = profile_find_note(sum, NOTE_ID_FAILED_SOURCES);
    if (failure)
        return error_set(error, "--%s counts the work of every source, but: %s", request->option,
                         failure->text);
    return true;
}

bool ops_read(struct profile *sum, const struct ops_request *request, struct task *task, struct error *error)
{
    if (!request->values->count)
        return true;
    struct benchmark_run *runs = memory_zeroed(request->count, sizeof *runs);
    bool ok = check_whole(sum, request, error) && read_logs(runs, request, error), has_log = false;
    for (size_t i = 0; i < request->count; i++)
        has_log |= runs[i].log.results.count > 0;
    if (ok && has_log)
        count_benchmarks(sum, runs, request, task);
    ok = ok && add_up(&sum->work, runs, request, error);
    for (size_t i = 0; i < request->count; i++) {
        benchmark_log_free(&runs[i].log);
        free(runs[i].benchmark_of);
        free(runs[i].ops);
    }
    free(runs);
    return ok;
}

static bool has_results(const char *path)
{
    return is_file(path) && benchmark_log_has_results(path);
}

/* For new.cpu.prof, tries new.cpu.prof.txt, new.cpu.txt and new.txt, and other endings. */
static bool find_log(struct buffer *path, const char *source)
{
    static const char *const endings[] = {".txt", ".bench", ".log", ".out", ".json"};
    const char *name = path_base(source);
    for (const char *end = name + strlen(name); end && end > name;
         end = memrchr(name, '.', (size_t)(end - name))) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            buffer_cut(path, 0);
            buffer_format(path, "%.*s%s", (int)(end - source), source, endings[i]);
            if (!text_equal(path->bytes, source) && has_results(path->bytes))
                return true;
        }
    }
    return false;
}

void ops_suggest(struct profile *sum, const struct ops_request *request)
{
    if (request->values->count || !*advice_on(sum, ADVICE_UNEQUAL_WORK))
        return;
    struct buffer options = {0}, path = {0};
    size_t found = 0;
    for (; found < request->count && is_file(request->sources[found]) &&
           find_log(&path, request->sources[found]);
         found++) {
        buffer_format(&options, " --%s=", request->option);
        quote_for_shell(&options, path.bytes);
    }
    if (found && found == request->count)
        sum->work.likely_options = buffer_take(&options);
    buffer_free(&options);
    buffer_free(&path);
}
