// Code whose shape the tests of assembly rely on: inlining, recursion and overloads.
#include <cstdio>
#include <cstdlib>

static inline unsigned mix(unsigned value)
{
    return value * value ^ value >> 7; // the inlined line
}

extern "C" __attribute__((noinline)) unsigned churn(unsigned laps)
{
    unsigned sum = 1;
    for (unsigned lap = 0; lap < laps; lap++)
        sum = sum / (lap | 1) + mix(lap); // the dividing line
    return sum;
}

extern "C" __attribute__((noinline)) unsigned descend(unsigned depth)
{
    volatile unsigned below = depth ? descend(depth - 1) : churn(1000);
    return below + 1;
}

namespace shapes
{
__attribute__((noinline)) int area(int side)
{
    return side * side;
}

__attribute__((noinline)) double area(double radius)
{
    return radius * radius * 3;
}
} // namespace shapes

int main(int count, char **arguments)
{
    const unsigned laps = count > 1 ? static_cast<unsigned>(std::atoi(arguments[1])) : 10;
    std::printf("%u %u %d %f\n", churn(laps), descend(laps % 8), shapes::area(count),
                shapes::area(count * 0.5));
}
