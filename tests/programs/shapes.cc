// Templates, lambdas, and functions that have no linkage name.
#include <algorithm>
#include <cstdio>

namespace
{
struct Sorter {
    __attribute__((noinline)) void sort(int *first, int *last) const
    {
        std::sort(first, last, [](int a, int b) { return a % 7 < b % 7; });
    }
};
} // namespace

static __attribute__((noinline)) int sum(const int *first, const int *last)
{
    int total = 0;
    auto add = [&](int value) __attribute__((noinline))
    {
        total += std::printf("%d", value);
    };
    std::for_each(first, last, add);
    return total;
}

int main(int count, char **)
{
    int values[64] = {count, 3, 2};
    Sorter().sort(values, values + count);
    return sum(values, values + count);
}
