/* C++ and Rust names, at each detail. */
#include "ptui/base/demangle.h"
#include "support/driver.h"
#include "support/sketch.h"

#define SUMS                                                                                                \
    "main _ZN2ns3sumIiEET_S1_ = 40\nmain _ZN2ns3sumIiEET_S1_S1_ = 30\nmain _ZN2ns3sumIdEET_S1_ = 20\nmain " \
    "idle = 10"

static void assert_reads(const char *name, const char *file, enum name_detail detail, const char *expected)
{
    struct buffer out = {0};
    const char *actual = demangle_function(name, file, detail, &out) ? out.bytes : name;
    assert_string_equal(actual, expected);
    buffer_free(&out);
}

TEST(mangled_names_have_a_short_form_and_one_with_templates)
{
    static const char *const names[][3] = {
        {"_ZN2ns3sumIiEET_S1_S1_", "ns::sum", "ns::sum<int>"},
        {"__ZN2ns4onceEv", "ns::once", "ns::once"},
        {"_ZNKSt6vectorIiSaIiEE4sizeEv", "std::vector::size", "std::vector<int, std::allocator<int> >::size"},
        {"_ZN12_GLOBAL__N_14workEi.cold", "(anonymous namespace)::work", "(anonymous namespace)::work"},
        {"_ZltI3BoxEbT_S1_", "operator<", "operator< <Box>"},
        {"_ZN3BoxIiElsEi", "Box::operator<<", "Box<int>::operator<<"},
        {"_ZN3BoxIiEptEv", "Box::operator->", "Box<int>::operator->"},
        {"_ZZ3runiENKUlcE_clEc", "run()::{lambda(char)#1}::operator()",
         "run()::{lambda(char)#1}::operator()"},
        {"_Znwm@plt", "operator new@plt", "operator new@plt"},
        {"_ZN4demo4work17h0123456789abcdefE", "demo::work", "demo::work"},
        {"_ZN4demo4work17h0123456789abcdefE.llvm.123", "demo::work", "demo::work"},
        {"_RINvCs1234_4demo3sumlEB2_", "demo::sum", "demo::sum::<i32>"},
        {"_Zebra", "_Zebra", "_Zebra"},
        {"_Run", "_Run", "_Run"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_reads(names[i][0], "", DETAIL_SHORT, names[i][1]);
        assert_reads(names[i][0], "", DETAIL_TEMPLATES, names[i][2]);
        assert_reads(names[i][0], "", DETAIL_LINKER, names[i][0]);
    }
}

TEST(full_names_are_those_of_binutils)
{
    need_program("g++");
    need_program("c++filt");
    output_of("nm -D --defined-only --without-symbol-versions \"$(g++ -print-file-name=libstdc++.so)\" |"
              " awk '$2 ~ /[TW]/ {print $3}' >mangled && c++filt -i <mangled >readable");
    struct buffer mangled = {0}, readable = {0};
    require(read_whole("mangled", &mangled) && read_whole("readable", &readable));
    size_t count = 0;
    for (char *from = mangled.bytes, *to = readable.bytes; from && to; count++) {
        const char *name = strsep(&from, "\n");
        assert_reads(name, "", DETAIL_FULL, strsep(&to, "\n"));
    }
    require(count > 1000);
    buffer_free(&mangled);
    buffer_free(&readable);
}

TEST(only_cplusplus_signatures_are_shortened)
{
    assert_reads("std::vector<int>::push(int)", "", DETAIL_SHORT, "std::vector::push");
    assert_reads("unsigned int ns::f<int>(int (*)(char)) const", "", DETAIL_TEMPLATES, "ns::f<int>");
    assert_reads("Box::operator bool() const", "", DETAIL_SHORT, "Box::operator bool");
    assert_reads("max<int>(int, int)", "a.cc", DETAIL_SHORT, "max");
    static const char *const others[][2] = {{"<module>", "a.py"},          {"pkg.(*T).M[go.shape.int]", ""},
                                            {"<T as a::Trait>::call", ""}, {"a::drop<b::Vec<u8>>", "a.rs"},
                                            {"List<T>.Add(T)", ""},        {"App::{closure}(x)", "a.php"},
                                            {"ns::broken<int(", ""}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_reads(others[i][0], others[i][1], DETAIL_SHORT, others[i][0]);
}

TEST(a_name_that_expands_without_end_stays_mangled)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    struct buffer name = {0};
    buffer_add(&name, "_Z1f1AIiiE");
    for (const char *digit = digits; *digit; digit++)
        buffer_format(&name, "S_IS%c_S%c_E", *digit, *digit);
    assert_reads(name.bytes, "", DETAIL_SHORT, "f");
    assert_reads(name.bytes, "", DETAIL_FULL, name.bytes);
    buffer_free(&name);
}

TEST(reports_follow_the_detail_and_a_saved_profile_keeps_it)
{
    sketch_write("in.pb", SUMS);
    assert_contains(output_of("ptui --folded in.pb"), "main;ns::sum 90\n");
    assert_contains(output_of("ptui --folded --symbolize=demangle=templates in.pb"),
                    "main;ns::sum<int> 70\n");
    assert_contains(output_of("ptui --folded --symbolize=none in.pb"), "main;_ZN2ns3sumIdEET_S1_ 20\n");
    assert_contains(
        output_of("ptui --proto --output=out.pb.gz in.pb && ptui --folded --full_names out.pb.gz"),
        "main;int ns::sum<int>(int, int) 30\n");
    assert_int_equal(shell("ptui --symbolize=demangle=most in.pb").status, 2);
}

TEST(d_splits_rows_and_keeps_the_selection_and_the_filters)
{
    sketch_write("in.pb", SUMS);
    struct driver *driver = driver_open("in.pb", 80, 24);
    assert_contains(driver_type(driver, "fd"), "90.0% left by focus ns::sum\n");
    assert_contains(driver_cursor_row(driver), "70.0%  ns::sum<int>");
    assert_contains(driver_type(driver, "d/int, int\nf"), "30.0% left by");
    assert_contains(driver_type(driver, "d"), "30.0% left by");
    assert_lacks(driver_cursor_row(driver), "<int>");
    driver_close(driver);
    driver = driver_open("examples/mutual/cpu.pb.gz", 80, 24);
    assert_contains(driver_type(driver, "d"), "No function here has a longer name");
    driver_close(driver);
}

TEST(half_demangled_rust_names_read_as_mangled_ones_do)
{
    assert_reads("_$LT$kiln..Oven$u20$as$u20$kiln..Heat$GT$::warm_up::h91c4e07ab35d28f6", "", DETAIL_SHORT,
                 "<kiln::Oven as kiln::Heat>::warm_up");
    assert_reads("kiln::glaze::_$u7b$$u7b$closure$u7d$$u7d$", "", DETAIL_FULL, "kiln::glaze::{{closure}}");
    assert_reads("kiln::main::h0a1b2c3d4e5f6071.llvm.123", "", DETAIL_SHORT, "kiln::main");
    assert_reads("core::ptr::drop_in_place$LT$$LP$u8$C$$RF$str$RP$$GT$::h0a1b2c3d4e5f6071", "", DETAIL_SHORT,
                 "core::ptr::drop_in_place<(u8,&str)>");
    assert_reads("kiln::h0a1b", "", DETAIL_SHORT, "kiln::h0a1b");
    assert_reads("Outer$Inner$1.run", "", DETAIL_SHORT, "Outer$Inner$1.run");
    write_text("in.folded",
               "kiln::main::h0a1b2c3d4e5f6071 1\nkiln::main::hffffffffffffffff 2\nkiln::main 4\n");
    assert_string_equal(output_of("ptui -folded in.folded"), "kiln::main 7\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mangled_names_have_a_short_form_and_one_with_templates),
        cmocka_unit_test(full_names_are_those_of_binutils),
        cmocka_unit_test(only_cplusplus_signatures_are_shortened),
        cmocka_unit_test(a_name_that_expands_without_end_stays_mangled),
        cmocka_unit_test(reports_follow_the_detail_and_a_saved_profile_keeps_it),
        cmocka_unit_test(d_splits_rows_and_keeps_the_selection_and_the_filters),
        cmocka_unit_test(half_demangled_rust_names_read_as_mangled_ones_do),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
