/* The table of times, against a plain list of what was added. */
#include "ptui/profile/times.h"

#include "support/check.h"

enum { SAMPLES = 7, EVENTS = 20000 };

static const int64_t start_of_clock = INT64_C(1700000000000000000);

static void assert_event(const struct times *times, size_t index, struct time_event expected)
{
    const struct time_event event = times_event(times, times->tracks[0].items[index]);
    assert_int_equal(event.start, expected.start);
    assert_int_equal(event.length, expected.length);
    assert_int_equal(event.weight, expected.weight);
    assert_int_equal(event.sample, expected.sample);
}

TEST(an_entry_of_sixteen_bytes_gives_back_what_was_added)
{
    const int64_t at = start_of_clock, hour = INT64_C(3600000000000);
    struct times times = {0};
    times_add_instant(&times, 0, 3, at, UINT64_C(5) << 40);
    times_add_lasting(&times, 0, (1U << 30) - 1, (struct time_interval){at - 7, at + hour});
    times_add_spread(&times, 0, 0, (struct time_interval){at + 1, at + 30}, 9);
    assert_int_equal(sizeof(struct time_entry), 16);
    assert_event(&times, 0, (struct time_event){at, 0, UINT64_C(5) << 40, 3});
    assert_event(&times, 1, (struct time_event){at - 7, hour + 7, (uint64_t)hour + 7, (1U << 30) - 1});
    assert_event(&times, 2, (struct time_event){at + 1, 29, 9, 0});
    assert_int_equal(times.first, at - 7);
    assert_int_equal(times.last, at + hour - 1);
    times_free(&times);
}

TEST(times_that_lie_ages_apart_keep_their_order)
{
    const int64_t added[] = {5, INT64_MAX, INT64_MIN, start_of_clock};
    struct times times = {0};
    for (uint32_t i = 0; i < COUNT_OF(added); i++)
        times_add_instant(&times, 0, i, added[i], 1);
    for (size_t a = 0; a < COUNT_OF(added); a++)
        for (size_t b = 0; b < COUNT_OF(added); b++)
            assert_int_equal(times_event(&times, times.tracks[0].items[a]).start <
                                 times_event(&times, times.tracks[0].items[b]).start,
                             added[a] < added[b]);
    assert_false(times.is_coarse);
    times_free(&times);
}

/* Returns the weight of the sample's events that start before `time`. */
static uint64_t weight_before(const struct time_event *events, size_t count, uint32_t sample, int64_t time)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += events[i].sample == sample && events[i].start < time ? events[i].weight : 0;
    return sum;
}

TEST(past_the_limit_no_weight_is_lost_or_moves_by_more_than_a_tick)
{
    struct times times = {.limit = EVENTS / 4};
    struct time_event *added = memory_zeroed(EVENTS, sizeof *added);
    uint64_t seed = 1;
    int64_t now = start_of_clock;
    for (size_t i = 0; i < EVENTS; i++) {
        now += random_below(&seed, 1000000);
        added[i] = (struct time_event){now, 0, 1 + random_below(&seed, 5000), random_below(&seed, SAMPLES)};
        if (i % 2)
            times_add_instant(&times, 0, added[i].sample, now, added[i].weight);
        else
            times_add_lasting(&times, 0, added[i].sample,
                              (struct time_interval){now, now + (int64_t)added[i].weight});
    }
    assert_true(times.is_coarse);
    assert_in_range(times.count, EVENTS / 16, EVENTS / 4);
    struct time_event *kept = memory_zeroed(times.count, sizeof *kept);
    for (size_t i = 0; i < times.count; i++)
        kept[i] = times_event(&times, times.tracks[0].items[i]);
    const int64_t tick = times_resolution(&times);
    for (uint32_t sample = 0; sample < SAMPLES; sample++)
        for (int64_t time = times.first; time < 2 * now - start_of_clock; time += (now - start_of_clock) / 9)
            assert_in_range(weight_before(kept, times.count, sample, time),
                            weight_before(added, EVENTS, sample, time),
                            weight_before(added, EVENTS, sample, time + tick));
    free(kept);
    free(added);
    times_free(&times);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_of_sixteen_bytes_gives_back_what_was_added),
        cmocka_unit_test(times_that_lie_ages_apart_keep_their_order),
        cmocka_unit_test(past_the_limit_no_weight_is_lost_or_moves_by_more_than_a_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
