/* Go's testing package calls a loop over b.N with 1, then with up to 100 times the last count, until a round
 * lasts long enough; it prints only the last. So the usual trial rounds are the powers of 100 below the
 * printed count. A round that falls just short is followed by another, which only the profile's size gives
 * away. */
#include "rounds.h"

#include <math.h>

#include "ptui/analysis/query/metric.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"

/* A round that falls short is at most 1/1.2 of the next. Two in a row are rare. */
static const double repeated_round = 1 / 1.2, most_repeats = 2;

/* How far the profile and the printed figures differ without cause, from where that needs saying, and
 * from where a count that may be so far off needs a warning. */
static const double slack = 0.05, worth_saying = 0.1, tolerable_spare = 0.25;

/* A CPU profile goes on for up to twice this after the last benchmark, until its writer wakes. */
static const double usual_overrun = 1e8;

/* The profile's metric that go test also prints. */
struct gauge {
    uint32_t metric; /* NONE if there is none */
    enum op_cost cost;
    double unit, period;
};

/* One benchmark function. Costs are in the gauge's unit. */
struct evidence {
    bool has_rounds;
    double measured, in_loops; /* under its bodies; and at the heaviest line of each, which no setup is */
    double counted;            /* of the iterations, by the printed figures */
};

struct counter {
    struct benchmark_run *run;
    const struct work *work;
    const struct profile *profile; /* NULL unless it is the run's own */
    struct gauge gauge;
    struct evidence *functions;
    bool has_tests, is_by_duration;
};

static struct gauge find_gauge(const struct profile *profile)
{
    for (uint32_t metric = 0; profile && metric < profile->metrics.count; metric++) {
        const struct unit unit = unit_parse(profile_metric_unit(profile, metric));
        const enum meaning meaning = metric_meaning(profile, metric);
        const bool is_time = meaning == MEANS_CPU && unit.family == UNIT_TIME;
        if (is_time || (meaning == MEANS_ALLOCATED && unit.family == UNIT_MEMORY))
            return (struct gauge){metric, is_time ? OP_NANOSECONDS : OP_BYTES, unit.size,
                                  (double)profile->period};
    }
    return (struct gauge){NONE};
}

/* A clock ticks evenly, whereas allocations are sampled at random. */
static double tolerance(const struct gauge *gauge, double cost)
{
    const double one_sample = fmax(gauge->period, 0) / cost;
    return slack + 3 * (gauge->cost == OP_BYTES ? sqrt(one_sample) : one_sample);
}

struct line_key {
    uint32_t owner, function;
    int32_t line;
};

typedef VEC(double) cost_vec;

static double *cost_of(struct intern *keys, cost_vec *costs, struct line_key key)
{
    const uint32_t index = intern_add(keys, &key, sizeof key);
    if (index == costs->count)
        vec_push(costs, 0);
    return &costs->items[index];
}

static void weigh_stacks(struct counter *counter, const struct benchmark_stacks *stacks)
{
    const struct profile *profile = stacks->profile;
    const struct intern *functions = &counter->work->functions;
    struct intern keys = {0};
    cost_vec costs = {0};
    for (uint32_t index = 0; index < profile_sample_count(profile); index++) {
        const struct benchmark_sample *sample = &stacks->samples[index];
        const uint32_t owner =
            intern_count(functions) > 1 ? benchmark_stacks_owner(stacks, index, functions) : 0;
        counter->has_tests |= sample->in_test;
        if (owner == NONE)
            continue;
        struct evidence *evidence = &counter->functions[owner];
        evidence->has_rounds |= sample->in_rounds;
        if (sample->body == NONE || counter->gauge.metric == NONE)
            continue;
        const double cost =
            (double)profile_value(profile, index, counter->gauge.metric) * counter->gauge.unit;
        evidence->measured += cost;
        if (!sample->in_rounds)
            continue;
        const struct frame *body = &profile->frames.items[sample->body];
        const double line = *cost_of(&keys, &costs, (struct line_key){owner, body->function, body->line}) +=
            cost;
        double *heaviest = cost_of(&keys, &costs, (struct line_key){owner, body->function, INT32_MIN});
        evidence->in_loops += fmax(line - *heaviest, 0);
        *heaviest = fmax(line, *heaviest);
    }
    intern_free(&keys);
    vec_free(&costs);
}

static struct evidence *evidence_for(const struct counter *counter, const struct benchmark_result *result)
{
    return &counter->functions[counter->work->benchmarks.items[counter->run->benchmark_of[result->name]]
                                   .function];
}

/* Go's own counts are round only where it held them back, at a power of 100 or a billion, and then the round
 * lasted its second. Any other round count is from -benchtime=5000x, which has one trial iteration. */
static bool is_fixed_count(const struct benchmark_result *result)
{
    int64_t digits = result->iterations;
    int zeros = 0;
    for (; digits % 10 == 0; digits /= 10)
        zeros++;
    const bool is_held_back =
        digits == 1 && (zeros % 2 == 0 || zeros == 9) &&
        (zeros == 9 || (double)result->iterations * result->costs[OP_NANOSECONDS] >= 1e9);
    return zeros > 1 && digits < 100 && !is_held_back;
}

static double usual_trials(const struct benchmark_result *result)
{
    if (is_fixed_count(result))
        return 1;
    double trials = 0;
    for (int64_t round = 1; round < result->iterations && round < INT32_MAX; round *= 100)
        trials += (double)round;
    return trials;
}

static double printed_cost(const struct benchmark_log *log, enum op_cost cost)
{
    double total = 0;
    for (size_t i = 0; i < log->results.count; i++)
        total += (double)log->results.items[i].iterations * log->results.items[i].costs[cost];
    return total;
}

/* Returns how many times the printed iterations the profile has room for; infinity if it does not say. */
static double room_in_profile(const struct counter *counter)
{
    const struct profile *profile = counter->profile;
    const struct gauge *gauge = &counter->gauge;
    const bool by_bytes = gauge->metric != NONE && gauge->cost == OP_BYTES;
    const double printed = printed_cost(&counter->run->log, by_bytes ? OP_BYTES : OP_NANOSECONDS);
    if (!profile || printed <= 0 || (!by_bytes && profile->duration_nanos <= 0))
        return INFINITY;
    return by_bytes ? (double)profile->metrics.items[gauge->metric].total * gauge->unit / printed +
                          tolerance(gauge, printed) - slack
                    : (double)profile->duration_nanos / printed;
}

static void count_usual_rounds(const struct counter *counter, double room)
{
    const struct benchmark_log *log = &counter->run->log;
    double *ops = counter->run->ops;
    for (size_t i = 0; i < log->results.count; i++) {
        const struct benchmark_result *result = &log->results.items[i];
        struct evidence *evidence = evidence_for(counter, result);
        const double printed = (double)result->iterations;
        const double trials = evidence->has_rounds ? usual_trials(result) : 0;
        /* Where the usual trials do not fit, the count was fixed, though it is not round. */
        ops[i] = printed + (1 + trials / printed > room * (1 + slack) ? fmin(trials, 1) : trials);
        evidence->counted += ops[i] * result->costs[counter->gauge.cost];
    }
}

/* ns/op is elapsed time. Where the loops got less CPU than that, as on a busy machine, the profile's duration
 * is shared out as the CPU was. Returns the factor from the one to the other. */
static double elapsed_per_cpu(const struct counter *counter)
{
    static const double least_busy = 0.25;
    double measured = 0, counted = 0;
    for (uint32_t i = 0; i < intern_count(&counter->work->functions); i++) {
        measured += counter->functions[i].measured;
        counted += counter->functions[i].counted;
    }
    if (counter->gauge.cost != OP_NANOSECONDS || counter->has_tests || measured >= counted ||
        measured < least_busy * counted || !counter->profile)
        return 1;
    return fmax(((double)counter->profile->duration_nanos - usual_overrun) / measured, 1);
}

static void count_repeated_rounds(struct counter *counter)
{
    const struct benchmark_log *log = &counter->run->log;
    const double stretch = elapsed_per_cpu(counter);
    double *ops = counter->run->ops;
    for (size_t i = 0; i < log->results.count; i++) {
        const struct benchmark_result *result = &log->results.items[i];
        const struct evidence *evidence = evidence_for(counter, result);
        if (evidence->counted <= 0 || is_fixed_count(result))
            continue;
        const double factor = evidence->in_loops * stretch / evidence->counted;
        const double doubt = stretch > 1 ? usual_overrun / evidence->counted : 0;
        if (factor <= 1 + tolerance(&counter->gauge, evidence->counted) + doubt)
            continue;
        ops[i] = fmin(ops[i] * factor, ops[i] + most_repeats * repeated_round * (double)result->iterations);
        counter->is_by_duration = stretch > 1;
    }
}

/* The whole run, once it is counted. */
struct account {
    double printed, counted; /* iterations */
    bool is_estimate;
    double excess, tolerance; /* of the bodies' cost over that of the counted iterations; NAN if not known */
    double spare; /* the duration that they leave, over the shortest benchmark's, which may hold it all; or
                     NAN */
};

static struct account add_up(const struct counter *counter)
{
    const struct benchmark_log *log = &counter->run->log;
    struct account account = {0};
    double measured = 0, expected = 0, elapsed = 0, of_name = 0, shortest = INFINITY;
    for (size_t i = 0; i < log->results.count; i++) {
        const struct benchmark_result *result = &log->results.items[i];
        account.printed += (double)result->iterations;
        account.counted += counter->run->ops[i];
        account.is_estimate |= evidence_for(counter, result)->has_rounds && !is_fixed_count(result);
        const double time = counter->run->ops[i] * result->costs[OP_NANOSECONDS];
        const uint32_t next = i + 1 < log->results.count ? result[1].name : NONE;
        elapsed += time;
        of_name += time;
        if (next != result->name) {
            shortest = fmin(shortest, of_name);
            of_name = 0;
        }
        expected += counter->run->ops[i] * result->costs[counter->gauge.cost];
    }
    for (uint32_t i = 0; i < intern_count(&counter->work->functions); i++)
        measured += counter->functions[i].measured;
    const bool is_known = counter->gauge.metric != NONE && expected > 0;
    account.excess = is_known ? measured / expected - 1 : NAN;
    account.tolerance = is_known ? fmax(tolerance(&counter->gauge, expected), worth_saying) : NAN;
    const double duration = counter->profile ? (double)counter->profile->duration_nanos : 0;
    account.spare = duration > 0 && shortest > 0 ? fmax(duration - elapsed, 0) / shortest : NAN;
    return account;
}

/* Adds how far the count can be trusted, and returns whether that is far enough. */
static bool explain_doubt(struct buffer *text, const struct counter *counter, const struct account *account)
{
    const char *unit = counter->gauge.cost == OP_BYTES ? "B/op" : "ns/op";
    const struct numeral trials = percent_for_people(1 - account->printed / account->counted);
    if (account->excess > account->tolerance) {
        buffer_format(text,
                      "The benchmark's code cost %s more than the printed %s accounts for. That is work "
                      "outside the timer, such as setup, and the figures per op include it%s.",
                      percent_for_people(account->excess).text, unit,
                      account->is_estimate ? "; or a further round, and they are that much too high" : "");
        return false;
    }
    if (counter->is_by_duration) {
        buffer_format(
            text,
            "That is reckoned from the printed ns/op and the profile's duration. If much of that was "
            "spent waiting outside the timer, figures per op are up to %s too low.",
            trials.text);
        return true;
    }
    if (counter->gauge.cost == OP_BYTES && account->excess >= -account->tolerance) {
        buffer_format(text, "By the printed B/op, that is right to about %.0f%%.", 100 * account->tolerance);
        return true;
    }
    if (account->spare <= tolerable_spare) {
        buffer_format(text,
                      "By the printed ns/op and the profile's duration, that is right to within %.0f%%.",
                      ceil(100 * fmax(account->spare, slack)));
        return true;
    }
    buffer_format(
        text,
        "The profile cannot confirm that: figures per op may be up to %s too low or, if Go repeated a "
        "round, %.0f%% too high.",
        trials.text, ceil(100 * fmin(repeated_round, account->spare)));
    return false;
}

static void note_rounds(const struct counter *counter, const struct account *account, struct profile *sum)
{
    const bool exceeds = account->excess > account->tolerance;
    if (!account->is_estimate && !exceeds)
        return;
    struct buffer text = {0};
    if (account->is_estimate)
        buffer_format(&text,
                      "A loop over b.N also runs trial rounds, which the profile holds, so about %s ops are "
                      "counted for the %s printed. ",
                      unit_grouped(llround(fmin(account->counted, 0x1p62))).text,
                      unit_grouped(llround(fmin(account->printed, 0x1p62))).text);
    const char *id = explain_doubt(&text, counter, account) ? NOTE_ID_TRIAL_ROUNDS : NOTE_ID_DOUBTFUL_OPS;
    if (account->is_estimate)
        buffer_add(&text, " With b.Loop, or a fixed count such as -benchtime=5000x, the count is exact.");
    if (!profile_find_note(sum, id))
        profile_add_note(sum, id, "%s: %s", counter->run->log_name, text.bytes);
    buffer_free(&text);
}

void rounds_count(struct benchmark_run *run, const struct benchmark_stacks *stacks, bool are_own,
                  struct profile *sum)
{
    const struct profile *own = are_own ? stacks->profile : NULL;
    struct counter counter = {run, &sum->work, own, find_gauge(own),
                              memory_zeroed(intern_count(&sum->work.functions), sizeof(struct evidence))};
    run->ops = memory_zeroed(run->log.results.count, sizeof *run->ops);
    weigh_stacks(&counter, stacks);
    const double room = room_in_profile(&counter);
    count_usual_rounds(&counter, room);
    count_repeated_rounds(&counter);
    const struct account account = add_up(&counter);
    if (own && room < 1 - worth_saying)
        profile_add_note(sum, NOTE_ID_DOUBTFUL_OPS,
                         "%s does not seem to be from the run that made %s, which has room for only %s of "
                         "the iterations printed. Figures per op may be far too low. Save the output of "
                         "just the go test that wrote the profile.",
                         run->log_name, own->name, percent_for_people(room).text);
    else
        note_rounds(&counter, &account, sum);
    free(counter.functions);
}
