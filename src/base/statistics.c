#include "ptui/base/statistics.h"

#include <math.h>

/* lgamma itself writes a global. */
static double log_gamma(double x)
{
    int sign = 0;
    return lgamma_r(x, &sign);
}

/* Returns the regularized incomplete beta function, by the continued fraction of DLMF 8.17.22. That
 * converges quickly while x is below (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b)
{
    enum { MOST_TERMS = 400 };
    double fraction = 1, upper = 1, lower = 0;
    for (int term = 1; term < MOST_TERMS; term++) {
        const double m = floor(term / 2.0);
        const double part =
            x * (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / (a + term - 1) / (a + term);
        upper = 1 + part / upper;
        lower = 1 / (1 + part * lower);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-10)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) / a / fraction;
}

double student_chance(double t, double freedom)
{
    if (isinf(freedom))
        return erfc(fabs(t) / sqrt(2));
    const double x = freedom / (freedom + t * t), a = freedom / 2, b = 0.5;
    return x < (a + 1) / (a + b + 2) ? incomplete_beta(x, a, b) : 1 - incomplete_beta(1 - x, b, a);
}

double student_limit(double chance, double freedom)
{
    double low = 0, high = 4;
    while (high < 1e30 && student_chance(high, freedom) > chance) {
        low = high;
        high *= 2;
    }
    for (int step = 0; step < 24; step++) {
        const double middle = (low + high) / 2;
        if (student_chance(middle, freedom) > chance)
            low = middle;
        else
            high = middle;
    }
    return high;
}
