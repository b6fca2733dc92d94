/* Simulated runs with known truth, put through the engine: how often it cries wolf, and how often it sees
 * one. */
#include <math.h>
#include <stdio.h>

#include "ptui/analysis/engine/interval.h"
#include "ptui/base/statistics.h"
#include "ptui/profile/builder.h"
#include "support/check.h"

enum { TRIALS = 1000, FUNCTIONS = 100, CALLERS = 8, PERIOD = 10000000 };

/* Noises are the standard deviations of logarithms. */
struct world {
    const char *name;
    uint32_t runs, base_runs;
    double samples;    /* in a run */
    double shared;     /* noise that moves a whole run */
    double own;        /* noise of each function in each run */
    double erratic;    /* that of every seventh function, in its place */
    double regression; /* of f0, which holds a fifth of the time */
};

static double uniform(uint64_t *seed)
{
    return (random_below(seed, 1U << 30) + 0.5) / (1U << 30);
}

static double normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * M_PI * uniform(seed));
}

static int64_t poisson(uint64_t *seed, double mean)
{
    if (mean > 200)
        return llround(mean + sqrt(mean) * normal(seed));
    const double drawn = uniform(seed);
    double term = exp(-mean), below = term;
    int64_t count = 0;
    while (below < drawn && term > 0) {
        term *= mean / (double)++count;
        below += term;
    }
    return count;
}

/* After f0, the shares fall off as 1/rank. */
static double share_of_function(uint32_t function)
{
    static const double harmonic = 4.187377517639621; /* 1/2 + ... + 1/100 */
    return function ? 0.8 / harmonic / (function + 1) : 0.2;
}

static uint32_t location_of(struct builder *builder, const char *prefix, uint32_t number)
{
    char name[24];
    snprintf(name, sizeof name, "%s%u", prefix, number);
    const struct function function = {.name = profile_intern(builder->profile, name)};
    builder_push_frame(builder, (struct frame){.function = builder_function(builder, function)});
    return builder_end_location(builder, (struct location){.mapping = NONE});
}

static struct profile *record(const struct world *world, uint32_t runs, double regression, uint64_t *seed)
{
    struct profile *profile = profile_create("simulated");
    profile_add_metric(profile, "samples", "count");
    profile_add_metric(profile, "cpu", "nanoseconds");
    struct builder builder = {profile};
    uint32_t stacks[FUNCTIONS][3];
    for (uint32_t i = 0; i < FUNCTIONS; i++) {
        stacks[i][0] = location_of(&builder, "f", i);
        stacks[i][1] = location_of(&builder, "caller", i % CALLERS);
        stacks[i][2] = location_of(&builder, "main", 0);
    }
    vec_push(&profile->runs.of_set, 0);
    for (uint32_t run = 0; run < runs; run++) {
        builder_push_label(&builder, (struct label){run + 1, profile_intern(profile, "run")});
        const uint32_t labels = builder_end_labels(&builder);
        vec_push(&profile->runs.of_set, run);
        vec_push(&profile->runs.were_read, true);
        const double pace = world->shared * normal(seed);
        for (uint32_t i = 0; i < FUNCTIONS; i++) {
            const double noise =
                (i % 7 == 3 && world->erratic > 0 ? world->erratic : world->own) * normal(seed);
            const int64_t count = poisson(seed, world->samples * share_of_function(i) * exp(pace + noise) *
                                                    (i ? 1 : 1 + regression));
            builder_add_sample(&builder, &(struct builder_sample){
                                             {stacks[i], 3}, (int64_t[]){count, count * PERIOD}, 2, labels});
        }
    }
    builder_free(&builder);
    struct error error;
    require(profile_finish(profile, &error));
    return profile;
}

/* Out of the trials. */
struct rates {
    unsigned any_row, total, regressed_row;
    unsigned covered; /* the interval of that row holds its true change */
};

static void judge(struct rates *rates, const struct world *world, const struct result *result)
{
    bool any = false;
    for (uint32_t node = 0; node < result_node_count(result); node++) {
        const struct figures figures = result_figures(result, node);
        any |= figures_significant(&figures);
    }
    rates->any_row += any;
    rates->total += result_total_left(result).cum_significant;
    uint32_t node = NONE;
    struct error error;
    require(result_find_named(result, "f0", &node, &error));
    const struct figures figures = result_figures(result, node);
    const struct interval interval = figures_interval(result, &figures, true);
    const double truth =
        world->samples * share_of_function(0) * world->regression * world->base_runs * PERIOD;
    assert_int_equal(interval.low > 0 || interval.high < 0, figures.flat_significant);
    rates->regressed_row += figures.flat_significant && figures.flat > 0;
    rates->covered += (double)interval.low <= truth && truth <= (double)interval.high;
}

static struct rates simulate(const struct world *world, unsigned trials)
{
    struct rates rates = {0};
    const struct query query = query_default();
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < trials; trial++) {
        struct profile *base = record(world, world->base_runs, 0, &seed);
        struct profile *subject = record(world, world->runs, world->regression, &seed);
        struct catalog *catalog = catalog_create(subject, base);
        struct error error;
        struct result *result = result_compute(catalog, &query, NULL, &error);
        require(result);
        judge(&rates, world, result);
        result_release(result);
        catalog_release(catalog);
        profile_free(subject);
        profile_free(base);
    }
    print_message("%s, of %u: any row %u, the total %u, f0 %u\n", world->name, trials, rates.any_row,
                  rates.total, rates.regressed_row);
    return rates;
}

TEST(at_most_one_in_twenty_comparisons_without_a_change_has_a_significant_row)
{
    static const struct world worlds[] = {
        {"3% noise, 3,000 samples", 5, 5, 3000, 0.03, 0.03},
        {"a noisy machine", 4, 4, 30000, 0.15, 0.02},
        {"noisy functions", 5, 5, 1000000, 0, 0.1},
        {"some erratic functions", 3, 3, 3000, 0.02, 0.02, 0.4},
        {"erratic functions, two long runs", 2, 2, 300000, 0.01, 0.01, 0.2},
        {"two short runs against six", 2, 6, 100, 0.05, 0.05},
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        assert_in_range(simulate(&worlds[i], TRIALS).any_row, 0, TRIALS / 20);
}

TEST(a_regression_of_a_tenth_in_a_fifth_of_the_time_is_found_in_long_quiet_runs)
{
    const struct rates rates =
        simulate(&(struct world){"+10%, 1% noise, 30,000 samples", 5, 5, 30000, 0.01, 0.01, 0, 0.1}, TRIALS);
    assert_in_range(rates.regressed_row, TRIALS * 9 / 10, TRIALS);
    assert_in_range(rates.covered, TRIALS * 19 / 20, TRIALS);
}

/* The values are those of the usual printed tables. */
TEST(the_t_distribution_is_students)
{
    static const double table[][3] = {{0.05, 1, 12.706},      {0.05, 2, 4.303},  {0.5, 5, 0.727},
                                      {0.01, 8, 3.355},       {0.001, 6, 5.959}, {0.05, 120, 1.980},
                                      {0.05, INFINITY, 1.960}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        require(fabs(student_limit(table[i][0], table[i][1]) - table[i][2]) < 0.001);
    require(student_chance(0, 4) >= 1);
}

/* Prints the table of docs/comparing.md. */
static void print_rates(void)
{
    static const double samples[] = {1000, 3000, 30000}, noises[] = {0.01, 0.03, 0.05};
    for (size_t i = 0; i < COUNT_OF(samples) * COUNT_OF(noises) * 2; i++) {
        const double noise = noises[i / 2 % COUNT_OF(noises)];
        char name[64];
        const struct world world = {name,  5,     5, samples[i / 2 / COUNT_OF(noises)],
                                    noise, noise, 0, i % 2 ? 0.1 : 0};
        snprintf(name, sizeof name, "%.0f samples, noise %g, change %g", world.samples, noise,
                 world.regression);
        simulate(&world, TRIALS);
    }
}

int main(void)
{
    if (getenv("PTUI_PRINT_RATES"))
        print_rates();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_t_distribution_is_students),
        cmocka_unit_test(at_most_one_in_twenty_comparisons_without_a_change_has_a_significant_row),
        cmocka_unit_test(a_regression_of_a_tenth_in_a_fifth_of_the_time_is_found_in_long_quiet_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
