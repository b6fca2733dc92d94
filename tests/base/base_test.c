#include "ptui/base/idmap.h"
#include "ptui/base/intern.h"
#include "ptui/base/path.h"
#include "ptui/base/regex.h"
#include "ptui/base/timestamp.h"
#include "ptui/base/units.h"
#include "ptui/base/utf8.h"
#include "ptui/runtimes/names.h"
#include "support/check.h"

TEST(values_are_written_for_people_and_for_scripts)
{
    static const struct {
        int64_t value;
        const char *unit, *people, *scripts;
    } cases[] = {
        {0, "nanoseconds", "0", "0"},
        {720000000, "nanoseconds", "720ms", "720ms"},
        {1200, "ms", "1.20s", "1.20s"},
        {999999999, "ns", "1.00s", "1000ms"},
        {59999, "ms", "1m00s", "60s"},
        {192, "Seconds", "3m12s", "3.20mins"},
        {7260, "s", "2h01m", "2.02hrs"},
        {-1500, "ns", "-1.50µs", "-1.50us"},
        {4718592, "bytes", "4.5 MiB", "4.50MB"},
        {1023, "bytes", "1023 B", "1023B"},
        {1048575, "bytes", "1.0 MiB", "1024kB"},
        {1438, "count", "1,438", "1438"},
        {12345678, "", "12.3M", "12345678"},
        {3, "mem holes", "3", "3mem_holes"},
        {INT64_MIN, "count", "-9.22E", "-9223372036854775808"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(unit_for_people(cases[i].value, unit_parse(cases[i].unit)).text, cases[i].people);
        assert_string_equal(unit_for_scripts(cases[i].value, unit_parse(cases[i].unit), NULL).text,
                            cases[i].scripts);
    }
}

TEST(a_share_never_rounds_to_none_or_all)
{
    assert_string_equal(percent_for_people(0.00001).text, "<0.1%");
    assert_string_equal(percent_for_people(0.99999).text, "99.9%");
    assert_string_equal(percent_for_people(1).text, "100%");
    assert_string_equal(percent_for_scripts(0.00033).text, "0.033%");
    assert_string_equal(percent_for_scripts(0.9996).text, "100%");
}

TEST(invalid_utf8_is_replaced_piece_by_piece)
{
    /* An overlong slash, a surrogate, and a character cut short. */
    const char *text = "\xc0\xaf\xed\xa0\x80\xe2\x82z€";
    for (int i = 0; i < 6; i++)
        assert_int_equal(utf8_next(&text), UTF8_REPLACEMENT);
    assert_int_equal(utf8_next(&text), 'z');
    assert_int_equal(utf8_next(&text), 0x20ac);
}

TEST(paths_are_cleaned_as_go_does)
{
    static const char *const cases[][2] = {
        {"", ""},       {"./a//b/../c", "a/c"}, {"/../a/", "/a"}, {"a/..", "."}, {"../../a/../b", "../../b"},
        {"/a/..", "/"}, {"a/../../b", "../b"}};
    struct buffer clean = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_clean(&clean, cases[i][0]);
        assert_string_equal(buffer_text(&clean), cases[i][1]);
    }
    buffer_free(&clean);
    assert_int_equal(path_shared_suffix("/x/lib/a.c", "C:\\y\\lib\\a.c"), 2);
    assert_int_equal(path_shared_suffix("/x/mylib/a.c", "lib/a.c"), 1);
    assert_string_equal(path_trim("/src/app/a.c", "/s:/src"), "app/a.c");
}

TEST(tables_keep_everything_through_growth)
{
    struct idmap map = {0};
    struct intern table = {0};
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < 5000; i++) {
            assert_int_equal(idmap_add(&map, (uint64_t)i << 40, round ? 0 : i), i);
            assert_int_equal(intern_add(&table, &i, sizeof i), i);
        }
    }
    assert_int_equal(idmap_get(&map, 1), NONE);
    idmap_free(&map);
    intern_free(&table);
}

TEST(a_huge_vector_grows_by_a_small_share)
{
    VEC(char) bytes = {0};
    vec_reserve(&bytes, 64 << 20);
    bytes.items[0] = 'a';
    bytes.count = bytes.capacity;
    vec_push(&bytes, 'z');
    assert_in_range(bytes.capacity, bytes.count, 80 << 20);
    assert_int_equal(bytes.items[0], 'a');
    vec_free(&bytes);
}

TEST(dates_are_held_to_rfc_3339)
{
    static const char *const bad[] = {"2023-1-14T22:13:20Z",       "2023-11- 4T22:13:20Z",
                                      "2023-11-40T22:13:20Z",      "2023-11-14T22:13:61Z",
                                      "2023-11-14T22:13:70Z",      "2023-11-14T22:13:20+0530",
                                      "2023-11-14T22:13:20+24:00", "2023-11-14T22:13:20+05:60"};
    int64_t timestamp = 0;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(timestamp_parse(bad[i], 1, &timestamp));
    assert_true(timestamp_parse("2016-12-31 23:59:60z", 1, &timestamp));
    assert_int_equal(timestamp, INT64_C(1483228800000));
}

TEST(bad_patterns_point_at_their_fault)
{
    struct error error;
    assert_null(regex_compile("ab(c", &error));
    assert_contains(error.message, "ab(c <-- missing closing parenthesis");
    assert_null(regex_compile("libstdc++", &error));
    assert_contains(error.message, "libstdc++ <--");
    assert_null(regex_compile("main.(*T).Run", &error));
    assert_contains(error.message, "\\(\\*T\\)");
    struct regex *regex = regex_compile("c\\+\\+|[*+]+$", &error);
    require(regex);
    assert_true(regex_matches(regex, "\xff libstdc++.so"));
    assert_false(regex_matches(regex, "+\n"));
    regex_free(regex);
}

TEST(a_pathological_pattern_gives_up_and_says_so)
{
    struct error error;
    struct regex *regex = regex_compile("^(a+)+$", &error);
    require(regex);
    assert_false(regex_matches(regex, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"));
    assert_false(regex_check(regex, &error));
    assert_contains(error.message, "takes too long");
    regex_free(regex);
}

TEST(names_are_taken_apart_by_their_language)
{
    static const char *const cases[][4] = {
        {"net/http.(*Server).Serve", "net/http/server.go", "net/http", "Serve"},
        {"github.com/a/b.Sum[go.shape.x/y.T]", "b.go", "github.com/a/b", "Sum"},
        {"main.main.func1", "", "main", ""},
        {"java/util/HashMap.get", "", "java/util", "get"},
        {"com.acme.Shop.pay", "Shop.java", "com.acme", "pay"},
        {"std::vector<a::b>::push_back(int)", "/usr/include/vector", "std", "push_back"},
        {"<core::Iter<T> as core::Iterator>::next", "iter.rs", "core", ""},
        {"Shop.pay", "/srv/shop/cart.py", "/srv/shop", "pay"},
        {"operator+", "", "", ""},
    };
    struct buffer part = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        name_package(&part, cases[i][0], cases[i][1]);
        assert_string_equal(buffer_text(&part), cases[i][2]);
        name_identifier(&part, cases[i][0]);
        if (*cases[i][0] != '<')
            assert_string_equal(buffer_text(&part), cases[i][3]);
    }
    buffer_free(&part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_written_for_people_and_for_scripts),
        cmocka_unit_test(a_share_never_rounds_to_none_or_all),
        cmocka_unit_test(invalid_utf8_is_replaced_piece_by_piece),
        cmocka_unit_test(paths_are_cleaned_as_go_does),
        cmocka_unit_test(tables_keep_everything_through_growth),
        cmocka_unit_test(a_huge_vector_grows_by_a_small_share),
        cmocka_unit_test(dates_are_held_to_rfc_3339),
        cmocka_unit_test(bad_patterns_point_at_their_fault),
        cmocka_unit_test(a_pathological_pattern_gives_up_and_says_so),
        cmocka_unit_test(names_are_taken_apart_by_their_language),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
