/* Taking apart the symbols that runtimes write for perf. */
#include "ptui/profile/builder.h"
#include "ptui/profile/jit_name.h"
#include "support/check.h"

/* `expected` has "name|file|line;" for each function, innermost first. */
static void assert_parsed(const char *symbol, const char *expected)
{
    struct profile *profile = profile_create("names");
    jit_functions functions = {0};
    struct buffer text = {0};
    const bool is_known = jit_name_parse(profile, symbol, &functions);
    for (size_t i = 0; i < functions.count; i++)
        buffer_format(&text, "%s|%s|%d;", profile_text(profile, functions.items[i].name),
                      profile_text(profile, functions.items[i].file), (int)functions.items[i].start_line);
    assert_string_equal(buffer_text(&text), expected);
    assert_int_equal(is_known, *expected != '\0');
    buffer_free(&text);
    vec_free(&functions);
    profile_free(profile);
}

TEST(a_javascript_function_is_the_same_in_every_tier)
{
    static const char *const tiers[] = {"JS:~draw /a.js:12:3",        "JS:^draw /a.js:12:3",
                                        "JS:+draw /a.js:12:3",        "JS:*'draw file:///a.js:12:3",
                                        "LazyCompile:*draw /a.js:12", "LazyCompile:draw /a.js:12",
                                        "Function:^draw /a.js:12",    "InterpretedFunction:draw /a.js:12"};
    for (size_t i = 0; i < COUNT_OF(tiers); i++)
        assert_parsed(tiers[i], "draw|/a.js|12;");
    assert_parsed("JS:*get size /my app/a.js:4:1", "get size|/my app/a.js|4;");
    assert_parsed("JS:~get size node:internal/url:4:1", "get size|node:internal/url|4;");
    assert_parsed("JS:~ /app/a.js:7:20", "(anonymous:a.js:7:20)|/app/a.js|7;");
    assert_parsed("JS:~f :1:9", "f||1;");
    assert_parsed("JS:fib-0-liftoff", "fib-0||0;");
    assert_parsed("JS:fib-0-turbofan", "fib-0||0;");
}

TEST(jvm_methods_lose_their_descriptors_and_show_their_inlining)
{
    assert_parsed("Lshop/Cart;::add", "shop.Cart.add||0;");
    assert_parsed("LCart;.<init>(Lshop/Item;)V(Cart.java:9)", "Cart.<init>(Lshop/Item;)V|Cart.java|9;");
    assert_parsed("La/A;::f_[j]->La/B;::g_[i]->La/C;::h_[i]", "a.C.h||0;a.B.g||0;a.A.f||0;");
    assert_parsed("a.A::f->a.B::<init>", "a.B::<init>||0;a.A::f||0;");
    assert_parsed("La/B;.g in La/A;.f", "a.B.g||0;a.A.f||0;");
}

TEST(dotnet_and_python_names_are_taken_apart)
{
    assert_parsed("instance void [Shop] Shop.Cart::Add(int32[])[QuickJitted]", "Shop.Cart::Add(int32[])||0;");
    assert_parsed("int32[] [Shop] Shop.Cart::All()[OptimizedTier1OSR]", "Shop.Cart::All()||0;");
    assert_parsed("int32[] [Shop] Shop.Cart::All()", "Shop.Cart::All()||0;");
    assert_parsed("py::Cart.add.<locals>.f:/my app/cart.py", "Cart.add.<locals>.f|/my app/cart.py|0;");
    assert_parsed("py::_load:<frozen importlib._bootstrap>", "_load|<frozen importlib._bootstrap>|0;");
}

TEST(other_symbols_are_left_alone)
{
    static const char *const others[] = {
        "",
        "Interpreter",
        "JS::Call(JSContext*)",
        "Script::Run",
        "py::detail::cast(int)",
        "py::len(ns::handle)",
        "ns::Ptr::operator->",
        "ns::Ptr::operator->() const",
        "ns::f(decltype(a.b->c.d))",
        "ns::call<fn(u8) -> a::B>",
        "Lock::take",
        "void f<char [4] , a::B>(int)",
        "f(int) [clone .cold]",
        "RegExp:a.b->c.d e",
        "Builtin:ArrayPush",
        "long shop.Cart.total(int)",
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_parsed(others[i], "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_javascript_function_is_the_same_in_every_tier),
        cmocka_unit_test(jvm_methods_lose_their_descriptors_and_show_their_inlining),
        cmocka_unit_test(dotnet_and_python_names_are_taken_apart),
        cmocka_unit_test(other_symbols_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
