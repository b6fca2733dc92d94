#include "ptui/base/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "ptui/base/text.h"

#define KIB 1024.0
#define SECOND 1e9

/* Each family in rising order. */
static const struct {
    struct unit unit;
    const char *names;
} known[] = {
    {{UNIT_COUNT, 1e-9, ""}, "billionth"},
    {{UNIT_COUNT, 1e-6, ""}, "millionth"},
    {{UNIT_COUNT, 1e-3, ""}, "thousandth"},
    {{UNIT_COUNT, 1, ""}, "count sample unit"},
    {{UNIT_TIME, 1, "ns"}, "ns nanosecond"},
    {{UNIT_TIME, 1e3, "us"}, "us μs µs microsecond"},
    {{UNIT_TIME, 1e6, "ms"}, "ms millisecond"},
    {{UNIT_TIME, SECOND, "s"}, "s sec second"},
    {{UNIT_TIME, 60 * SECOND, "mins"}, "min minute"},
    {{UNIT_TIME, 3600 * SECOND, "hrs"}, "hr hour"},
    {{UNIT_MEMORY, 1, "B"}, "b byte"},
    {{UNIT_MEMORY, KIB, "kB"}, "kb kib kbyte kilobyte"},
    {{UNIT_MEMORY, 0x1p20, "MB"}, "mb mib mbyte megabyte"},
    {{UNIT_MEMORY, 0x1p30, "GB"}, "gb gib gbyte gigabyte"},
    {{UNIT_MEMORY, 0x1p40, "TB"}, "tb tib tbyte terabyte"},
    {{UNIT_MEMORY, 0x1p50, "PB"}, "pb pib pbyte petabyte"},
    {{UNIT_GCU, 1, "n*GCU"}, "nanogcu"},
    {{UNIT_GCU, 1e3, "u*GCU"}, "microgcu"},
    {{UNIT_GCU, 1e6, "m*GCU"}, "milligcu"},
    {{UNIT_GCU, 1e9, "GCU"}, "gcu"},
    {{UNIT_GCU, 1e12, "k*GCU"}, "kilogcu"},
    {{UNIT_GCU, 1e15, "M*GCU"}, "megagcu"},
    {{UNIT_GCU, 1e18, "G*GCU"}, "gigagcu"},
    {{UNIT_GCU, 1e21, "T*GCU"}, "teragcu"},
    {{UNIT_GCU, 1e24, "P*GCU"}, "petagcu"},
};

PRINTF_LIKE(1, 2) static struct numeral numeral(const char *format, ...)
{
    struct numeral result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct unit unit_parse(const char *name)
{
    if (!*name)
        name = "count";
    char lower[32];
    size_t length = 0;
    for (; name[length] && length < sizeof lower; length++)
        lower[length] = (char)tolower((unsigned char)name[length]);
    const size_t singular = length > 2 && lower[length - 1] == 's' ? length - 1 : length;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_among(known[i].names, lower, length) || text_among(known[i].names, lower, singular))
            return known[i].unit;
    return (struct unit){UNIT_OTHER, 1, name};
}

bool unit_convertible(struct unit a, struct unit b)
{
    return a.family == b.family && (a.family != UNIT_OTHER || text_equal(a.symbol, b.symbol));
}

bool unit_scale(int64_t value, double factor, int64_t *scaled)
{
    if (fabs(factor) < 0x1p62 && factor == floor(factor))
        return !__builtin_mul_overflow(value, (int64_t)factor, scaled);
    const double product = round((double)value * factor);
    const bool fits = fabs(product) < 0x1p63;
    *scaled = fits ? (int64_t)product : 0;
    return fits;
}

struct numeral unit_grouped(int64_t value)
{
    const struct numeral digits = numeral("%" PRIu64, magnitude(value));
    const size_t count = strlen(digits.text);
    struct numeral result = {"-"};
    size_t length = value < 0;
    for (size_t i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            result.text[length++] = ',';
        result.text[length++] = digits.text[i];
    }
    result.text[length] = '\0';
    return result;
}

struct numeral unit_exact(int64_t value, struct unit unit)
{
    if (unit.family != UNIT_COUNT || unit.size >= 1)
        return numeral("%" PRId64, value);
    const uint64_t parts = (uint64_t)llround(1 / unit.size);
    struct numeral result =
        numeral("%s%" PRIu64 ".%0*" PRIu64, value < 0 ? "-" : "", magnitude(value) / parts,
                (int)lround(-log10(unit.size)), magnitude(value) % parts);
    size_t length = strlen(result.text);
    while (result.text[length - 1] == '0')
        length--;
    result.text[length - (result.text[length - 1] == '.')] = '\0';
    return result;
}

/* Three significant digits, without a fraction that is all zeros. */
static struct numeral brief(double amount, const char *suffix)
{
    const int decimals = amount >= 99.95 || amount == floor(amount) ? 0 : amount >= 9.995 ? 1 : 2;
    return numeral("%.*f%s", decimals, amount, suffix);
}

static struct numeral time_for_people(double nanoseconds)
{
    if (nanoseconds < 999.5)
        return brief(nanoseconds, "ns");
    if (nanoseconds < 999.5e3)
        return brief(nanoseconds / 1e3, "µs");
    if (nanoseconds < 999.5e6)
        return brief(nanoseconds / 1e6, "ms");
    if (nanoseconds < 59.995 * SECOND)
        return numeral("%.2fs", nanoseconds / SECOND);
    const double seconds = round(nanoseconds / SECOND), minutes = round(nanoseconds / SECOND / 60);
    if (seconds < 3600)
        return numeral("%.0fm%02.0fs", floor(seconds / 60), fmod(seconds, 60));
    if (minutes < 100 * 60)
        return numeral("%.0fh%02.0fm", floor(minutes / 60), fmod(minutes, 60));
    const double hours = round(minutes / 60);
    if (hours < 1000 * 24)
        return numeral("%.0fd%02.0fh", floor(hours / 24), fmod(hours, 24));
    return brief(hours / 24 / 365.25, "y");
}

static struct numeral memory_for_people(double bytes)
{
    static const char *const symbols[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t step = 0;
    for (; bytes >= KIB - 0.5 && step + 1 < COUNT_OF(symbols); step++)
        bytes /= KIB;
    return numeral("%.*f %s", step && bytes < 99.95 ? 1 : 0, bytes, symbols[step]);
}

static struct numeral count_for_people(double count)
{
    static const char *const symbols[] = {"M", "G", "T", "P", "E"};
    if (count < 1)
        return numeral("%.3g", count);
    if (count < 999.5 && count != floor(count))
        return numeral("%.4g", count);
    if (count < 1e6)
        return unit_grouped(llround(count));
    size_t step = 0;
    for (count /= 1e6; count >= 999.5 && step + 1 < COUNT_OF(symbols); step++)
        count /= 1e3;
    return brief(count, symbols[step]);
}

static struct numeral amount_for_people(double value, struct unit unit)
{
    const double amount = fabs(value) * unit.size;
    const struct numeral digits = unit.family == UNIT_TIME     ? time_for_people(amount)
                                  : unit.family == UNIT_MEMORY ? memory_for_people(amount)
                                                               : count_for_people(amount);
    return numeral("%s%s", value < 0 ? "-" : "", digits.text);
}

struct numeral unit_for_people(int64_t value, struct unit unit)
{
    return !value || unit.family == UNIT_GCU ? unit_for_scripts(value, unit, NULL)
                                             : amount_for_people((double)value, unit);
}

struct numeral fraction_for_people(double value, struct unit unit)
{
    const double amount = fabs(value) * unit.size;
    if (value == 0 || unit.family == UNIT_GCU)
        return fraction_for_scripts(value, unit, NULL);
    if (amount >= 99.95)
        return amount_for_people(value > 0 ? round(amount) : -round(amount), (struct unit){unit.family, 1});
    const char *symbol = unit.family == UNIT_TIME ? "ns" : unit.family == UNIT_MEMORY ? " B" : "";
    const char *sign = value < 0 ? "-" : "";
    if (amount < 0.0005)
        return numeral("%s<0.001%s", sign, symbol);
    return amount < 0.0995 ? numeral("%s%.3f%s", sign, amount, symbol)
                           : numeral("%s%s", sign, brief(amount, symbol).text);
}

static struct unit unit_to_show(double value, struct unit unit, const struct unit *fixed)
{
    if (fixed && unit_convertible(unit, *fixed))
        return *fixed;
    for (size_t i = COUNT_OF(known); i-- > 0;) {
        const bool is_smallest = i == 0 || known[i - 1].unit.family != unit.family;
        if (known[i].unit.family == unit.family &&
            (is_smallest || fabs(value) * unit.size >= known[i].unit.size))
            return known[i].unit;
    }
    return unit;
}

static struct numeral with_symbol(struct numeral result, struct unit shown)
{
    if (text_ends(result.text, ".00"))
        result.text[strlen(result.text) - 3] = '\0';
    if (text_is_one_of(result.text, "0 -0"))
        return numeral("0");
    result = numeral("%s%s", result.text, shown.symbol);
    /* An unknown unit is the profile's own text, and must not split a column, end a quotation or reach the
     * terminal. */
    for (char *at = result.text; *at; at++)
        if ((unsigned char)*at <= ' ' || (unsigned char)*at > '~' || strchr("\"\\<>&", *at))
            *at = '_';
    return result;
}

struct numeral unit_for_scripts(int64_t value, struct unit unit, const struct unit *fixed)
{
    if (!value) /* most flats are, and printing a fraction is slow */
        return (struct numeral){"0"};
    if (unit.family == UNIT_COUNT)
        return unit_exact(value, unit);
    const struct unit shown = unit_to_show((double)value, unit, fixed);
    return with_symbol(shown.size == unit.size ? numeral("%" PRId64, value)
                                               : numeral("%.2f", (double)value * unit.size / shown.size),
                       shown);
}

struct numeral fraction_for_scripts(double value, struct unit unit, const struct unit *fixed)
{
    enum { MOST_DECIMALS = 30 };
    if (value == 0)
        return (struct numeral){"0"};
    const struct unit shown =
        unit.family == UNIT_COUNT ? (struct unit){UNIT_COUNT, 1, ""} : unit_to_show(value, unit, fixed);
    const double amount = value * unit.size / shown.size;
    /* Three digits, so that it fits pprof's columns with "/op" after it. */
    const double first = floor(log10(fabs(amount))), digits = first < 0 ? 2 : 3;
    return with_symbol(numeral("%.*f", (int)fmin(fmax(digits - 1 - first, 0), MOST_DECIMALS), amount), shown);
}

struct numeral percent_for_people(double fraction)
{
    const double percent = fabs(fraction) * 100;
    const char *sign = fraction < 0 ? "-" : "";
    if (percent == 0 || percent >= 100)
        return numeral("%s%.0f%%", sign, percent);
    if (percent < 0.05)
        return numeral("%s<0.1%%", sign);
    return numeral("%s%.1f%%", sign, fmin(percent, 99.9));
}

struct numeral percent_for_scripts(double fraction)
{
    const double percent = fabs(fraction) * 100;
    const char *sign = fraction < 0 ? "-" : "";
    if (percent == 0)
        return (struct numeral){"0%"};
    if (percent >= 99.95 && percent <= 100.05)
        return numeral("%s100%%", sign);
    return percent >= 1 ? numeral("%s%.2f%%", sign, percent) : numeral("%s%.2g%%", sign, percent);
}

struct numeral numeral_signed(struct numeral digits, int64_t change)
{
    return change > 0 && !text_equal(digits.text, "0") ? numeral("+%s", digits.text) : digits;
}

struct numeral numeral_per_op(struct numeral digits)
{
    return text_equal(digits.text, "0") ? digits : numeral("%s/op", digits.text);
}
