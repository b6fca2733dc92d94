// Spends its time in shop::Ledger::total(), on a thread of the standard library's.
#include <thread>
#include <vector>

namespace shop {
struct Ledger {
    std::vector<unsigned> entries = std::vector<unsigned>(100000, 3);

    __attribute__((noinline)) unsigned total(unsigned seed) const
    {
        for (const unsigned entry : entries)
            seed = (seed * 31 + entry) % 1000003;
        return seed;
    }
};
}

int main()
{
    const shop::Ledger ledger;
    volatile unsigned sum = 0;
    std::thread([&] {
        for (int i = 0; i < 1500; i++)
            sum = ledger.total(sum);
    }).join();
}
