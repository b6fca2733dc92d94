// Templates, methods and lambdas, inlined into each other and into the standard library's.
#include <algorithm>
#include <numeric>
#include <vector>

#include "native_work.h"

namespace shop
{
template <typename Price> class Shelf
{
    std::vector<Price> prices;

  public:
    explicit Shelf(Price seed) : prices(5000)
    {
        std::generate(prices.begin(), prices.end(), [&seed] { return seed = seed * 1664525 + 1013904223; });
    }

    __attribute__((noinline)) Price cheapest_half()
    {
        std::sort(prices.begin(), prices.end(), [](Price a, Price b) { return a % 9973 < b % 9973; });
        return std::accumulate(prices.begin(), prices.begin() + 2500, Price{});
    }
};
} // namespace shop

unsigned work(unsigned seed)
{
    return shop::Shelf<unsigned>(seed).cheapest_half();
}
