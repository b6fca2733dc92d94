/* The table as a whole, and the questions that go to every row. */
#include "ptui/base/text.h"
#include "ptui/runtimes/names.h"
#include "runtimes/runtime.h"
#include "support/shell.h"
#include "support/sketch.h"

static void add_unique_words(struct intern *seen, const char *words)
{
    struct buffer word = {0};
    while (text_next_item(&words, ' ', &word)) {
        if (intern_find_text(seen, word.bytes) != NONE)
            fail_msg("%s is in the table twice", word.bytes);
        intern_add_text(seen, word.bytes);
    }
    buffer_free(&word);
}

TEST(no_two_rows_claim_one_word_or_extension)
{
    struct intern words[VOCABULARIES] = {0}, extensions = {0};
    for (size_t i = 0; runtimes[i]; i++) {
        add_unique_words(&extensions, runtimes[i]->extensions);
        for (size_t kind = 0; kind < VOCABULARIES; kind++)
            for (const struct lexicon_rule *rule = runtimes[i]->words[kind]; rule && rule->words; rule++)
                add_unique_words(&words[kind], rule->words);
    }
    for (size_t kind = 0; kind < VOCABULARIES; kind++) {
        require(intern_count(&words[kind]));
        intern_free(&words[kind]);
    }
    intern_free(&extensions);
}

TEST(names_are_asked_of_every_row)
{
    require(name_repeats_without_recursion("<module>") && !name_repeats_without_recursion("main"));
    assert_int_equal(name_deferring_length("main.run.deferwrap1"), strlen("main.run"));
    assert_int_equal(wait_of_function("runtime.chansend1"), WAIT_SEND);
    assert_int_equal(wait_of_state("IO wait"), WAIT_NETWORK);
    assert_int_equal(contender_of_leaf("sync.(*Mutex).Unlock"), CONTENDER_HOLDER);
    assert_int_equal(contender_of_leaf("runtime.selectgo"), CONTENDER_WAITER);
    assert_int_equal(contender_of_leaf("main.Unlock"), CONTENDER_UNKNOWN);
    assert_int_equal(stand_in_of("runtime._GC"), STAND_IN_UNWALKED);
    assert_int_equal(stand_in_of("runtime/pprof.lostProfileEvent"), STAND_IN_LOST);
    assert_int_equal(stand_in_of("runtime.GC"), STAND_IN_NONE);
}

TEST(advice_is_of_the_runtime_that_wrote_the_profile)
{
    struct profile *go = sketch_load("runtime._System = 1\n"), *v8 = sketch_load("(program) = 1\n");
    require(stand_ins_possible(go) && !stand_ins_possible(v8));
    assert_contains(advice_on(go, ADVICE_CUT_STACKS), "GODEBUG");
    assert_string_equal(advice_on(v8, ADVICE_CUT_STACKS), "");
    assert_contains(advice_on(v8, ADVICE_CPU_TIME), "V8");
    assert_string_equal(advice_on(go, ADVICE_CPU_TIME), "");
    profile_free(v8);
    profile_free(go);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_two_rows_claim_one_word_or_extension),
        cmocka_unit_test(names_are_asked_of_every_row),
        cmocka_unit_test(advice_is_of_the_runtime_that_wrote_the_profile),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
