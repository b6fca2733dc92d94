#include "ptui/base/timestamp.h"

#include <ctype.h>
#include <time.h>

#include "ptui/base/text.h"

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static const int64_t year_10000 = 253402300800000;

int64_t timestamp_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec / 1000000;
}

static double take_fraction(const char **text)
{
    double fraction = 0, place = 1;
    if (**text == '.' && isdigit((unsigned char)(*text)[1]))
        while (isdigit((unsigned char)*++*text)) {
            place /= 10;
            fraction += (**text - '0') * place;
        }
    return fraction + 1e-9; /* so that truncating gives the digits that were typed */
}

bool timestamp_parse_span(const char *text, int64_t *span)
{
    static const struct {
        const char *name;
        int size;
    } units[] = {{"ms", 1}, {"s", SECOND}, {"m", MINUTE}, {"h", HOUR}, {"d", DAY}, {"w", 7 * DAY}};
    *span = 0;
    do {
        double amount = 0;
        if (!isdigit((unsigned char)*text))
            return false;
        for (; isdigit((unsigned char)*text); text++)
            amount = 10 * amount + (*text - '0');
        amount += take_fraction(&text);
        size_t unit = 0;
        while (unit < COUNT_OF(units) && !text_starts(text, units[unit].name))
            unit++;
        if (unit == COUNT_OF(units) || amount * units[unit].size > (double)(year_10000 - *span))
            return false;
        *span += (int64_t)(amount * units[unit].size);
        text += strlen(units[unit].name);
    } while (*text);
    return true;
}

/* Reads exactly `count` digits, and then one of `followers` if there are any. */
static bool take_digits(const char **text, int count, const char *followers, int *value)
{
    for (*value = 0; count > 0; count--, ++*text) {
        if (!isdigit((unsigned char)**text))
            return false;
        *value = 10 * *value + (**text - '0');
    }
    return !*followers || (**text && strchr(followers, *(*text)++));
}

static bool parse_offset(const char *text, int64_t *offset)
{
    int hours = 0, minutes = 0;
    const char sign = *text++;
    *offset = 0;
    if (sign == 'Z' || sign == 'z')
        return !*text;
    if ((sign != '+' && sign != '-') || !take_digits(&text, 2, ":", &hours) ||
        !take_digits(&text, 2, "", &minutes))
        return false;
    *offset = ((int64_t)hours * HOUR + (int64_t)minutes * MINUTE) * (sign == '-' ? -1 : 1);
    return !*text && hours < 24 && minutes < 60;
}

static bool parse_date(const char *text, int64_t *timestamp)
{
    struct tm date = {0};
    int seconds = 0;
    if (!take_digits(&text, 4, "-", &date.tm_year) || !take_digits(&text, 2, "-", &date.tm_mon) ||
        !take_digits(&text, 2, "Tt ", &date.tm_mday) || !take_digits(&text, 2, ":", &date.tm_hour) ||
        !take_digits(&text, 2, ":", &date.tm_min) || !take_digits(&text, 2, "", &seconds))
        return false;
    date.tm_year -= 1900;
    date.tm_mon--;
    const int64_t fraction = (int64_t)(take_fraction(&text) * SECOND);
    struct tm normal = date;
    int64_t offset = 0;
    if (!parse_offset(text, &offset))
        return false;
    *timestamp = ((int64_t)timegm(&normal) + seconds) * SECOND + fraction - offset;
    return seconds <= 60 && normal.tm_min == date.tm_min && normal.tm_mday == date.tm_mday &&
           normal.tm_mon == date.tm_mon;
}

static bool parse_any(const char *text, int64_t now, int64_t *timestamp)
{
    /* Shorter numbers are more likely a date or a forgotten unit than a time before 1973. */
    static const int64_t least_seconds = 100000000, most_seconds = 100000000000;
    int64_t span = 0;
    *timestamp = now;
    if (text_equal(text, "now"))
        return true;
    if (*text == '-' || text_starts(text, "now-")) {
        const bool ok = timestamp_parse_span(strchr(text, '-') + 1, &span);
        *timestamp = now - span;
        return ok;
    }
    if (!text_to_integer(text, timestamp))
        return parse_date(text, timestamp);
    if (*timestamp < least_seconds)
        return false;
    if (*timestamp < most_seconds)
        *timestamp *= SECOND;
    while (*timestamp >= most_seconds * SECOND)
        *timestamp /= 1000;
    return true;
}

bool timestamp_parse(const char *text, int64_t now, int64_t *timestamp)
{
    return parse_any(text, now, timestamp) && *timestamp > 0 && *timestamp < year_10000;
}

struct numeral timestamp_text(int64_t timestamp)
{
    const time_t seconds = (time_t)(timestamp / SECOND);
    struct tm date;
    struct numeral written = {""};
    if (gmtime_r(&seconds, &date))
        strftime(written.text, sizeof written.text, "%Y-%m-%dT%H:%M:%SZ", &date);
    return written;
}
