#include "ptui/runtimes/brief_name.h"

#include "ptui/base/utf8.h"
#include "support/driver.h"

#define GO_SORT "slices.pdqsortCmpFunc[go.shape.struct { Name string; Tags []string; When time.Time }]"
#define GO_OTHER "slices.pdqsortCmpFunc[go.shape.struct { Name string; Score float64; When time.Time }]"
#define VECTOR(type) "std::vector<" type ", std::allocator<" type " > >::clear()"

static void check(const char *name, const char *rival, int width, const char *expected)
{
    struct brief_name brief = brief_name_create(name, &rival, rival != NULL);
    struct buffer out = {0};
    name_add_fitted(&out, name, &brief, (struct name_room){width});
    assert_string_equal(buffer_text(&out), expected);
    buffer_free(&out);
    brief_name_free(&brief);
}

TEST(arguments_shorten_to_what_tells_them_apart)
{
    check("main.Sum[go.shape.int]", NULL, 80, "main.Sum[int]");
    check(GO_SORT, NULL, 40, "slices.pdqsortCmpFunc[…]");
    check(GO_SORT, GO_OTHER, 40, "slices.pdqsortCmpFunc[…Tags…]");
    check(GO_OTHER, GO_SORT, 40, "slices.pdqsortCmpFunc[…Score…]");
    check(VECTOR("shop::Order"), VECTOR("shop::Item"), 40, "std::vector<Order…>::clear()");
    check("<alloc::vec::Vec<T> as core::ops::drop::Drop>::drop", NULL, 30, "<Vec<T> as Drop>::drop");
    check("java.util.HashMap.put(java.lang.Object, java.lang.Object)", NULL, 30,
          "HashMap.put(Object, Object)");
    check("f<a::Key>", "f<b::Key>", 9, "f<a::Key>");
}

TEST(the_own_name_stays)
{
    check("example.com/shop/cart.(*Basket).Total.func1.2", NULL, 16, "Total.func1.2");
    check("tokio::runtime::task::harness::poll_future::{{closure}}", NULL, 26, "poll_future::{{closure}}");
    check("shop::run(int)::{lambda(int)#2}::operator()(int) const", NULL, 26, "run(…)::{lambda(…)#2}");
    check("shop::Hasher::operator()", NULL, 20, "Hasher::operator()");
    check("std::operator<< <std::char_traits<char>, std::allocator<char> >", NULL, 16, "operator<< <…>");
    check("render /srv/app/lib/views/page.js:12", NULL, 17, "render…page.js:12");
    check("libavcodec.so.59+0x1a40", NULL, 18, "libavcodec…+0x1a40");
    check("run (app/main.py:7)", NULL, 80, "run (app/main.py:7)");
}

TEST(a_qualifier_stays_if_a_rival_differs_in_it)
{
    check("encoding/json.(*Decoder).Decode", NULL, 16, "Decode");
    check("encoding/json.(*Decoder).Decode", "encoding/xml.(*Decoder).Decode", 16, "json.…Decode");
    check("example.com/old/store.Get", "example.com/new/store.Get", 16, "old/store.Get");
}

TEST(any_text_fits_any_width)
{
    static const char *const pieces[] = {"a", "Name",  "<",  ">",    "(", ")",        "[",           "]",
                                         "{", "}",     "::", ".",    "/", "operator", "go.shape.",   "->",
                                         " ", "func1", "漢", "\xff", ",", "-",        "::operator()"};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        struct buffer names[2] = {{0}}, out = {0};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            for (uint32_t left = random_below(&seed, round % 10 ? 20 : 400); left; left--)
                buffer_add(&names[i], pieces[random_below(&seed, COUNT_OF(pieces))]);
        const char *name = buffer_text(&names[0]), *rival = buffer_text(&names[1]);
        const int width = (int)random_below(&seed, 40);
        struct brief_name brief = brief_name_create(name, &rival, 1);
        name_add_fitted(&out, name, &brief, (struct name_room){width, round % 2});
        assert_in_range(utf8_width(buffer_text(&out)), 0, width);
        brief_name_free(&brief);
        buffer_free(&names[0]);
        buffer_free(&names[1]);
        buffer_free(&out);
    }
}

TEST(the_screen_shortens_and_reports_do_not)
{
    write_text("generic.folded", "main.main;slices.Sort[go.shape.struct { Name string, Tags []string }] 5\n"
                                 "main.main;slices.Sort[go.shape.struct { Name string, Score float64 }] 4\n");
    struct driver *driver = driver_open("generic.folded", 80, 24);
    for (const char *const *keys = (const char *const[]){"1", "3*", "4", NULL}; *keys; keys++) {
        const char *screen = driver_type(driver, *keys);
        assert_contains(screen, "Tags");
        assert_contains(screen, "Score");
        assert_lacks(screen, "go.shape");
    }
    driver_close(driver);
    assert_contains(output_of("ptui --top --json generic.folded"), "go.shape.struct { Name string, Tags");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_shorten_to_what_tells_them_apart),
        cmocka_unit_test(the_own_name_stays),
        cmocka_unit_test(a_qualifier_stays_if_a_rival_differs_in_it),
        cmocka_unit_test(any_text_fits_any_width),
        cmocka_unit_test(the_screen_shortens_and_reports_do_not),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
