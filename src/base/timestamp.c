#include "ptui/base/timestamp.h"

#include <ctype.h>
#include <fnmatch.h>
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

/* strptime also takes blanks and missing digits, which RFC 3339 does not, so the shape is checked first. */
#define NN "[0-9][0-9]"

static bool parse_date(const char *text, int64_t *timestamp)
{
    struct tm date = {0}, offset = {0};
    const size_t day_length = strlen("2006-01-02"), length = strlen("2006-01-02T15:04:05");
    if (fnmatch(NN NN "-" NN "-" NN "[Tt ]" NN ":" NN ":" NN "*", text, 0) != 0 ||
        strptime(text, "%F", &date) != text + day_length ||
        strptime(text + day_length + 1, "%T", &date) != text + length)
        return false;
    text += length;
    const int64_t fraction = (int64_t)(take_fraction(&text) * SECOND);
    const char *end = fnmatch("[+-]" NN ":" NN, text, 0) == 0 ? strptime(text + 1, "%R", &offset)
                      : *text == 'Z' || *text == 'z'          ? text + 1
                                                              : NULL;
    const int day = date.tm_mday, seconds = date.tm_sec;
    const int64_t minutes_ahead = (int64_t)(offset.tm_hour * 60 + offset.tm_min) * (*text == '-' ? -1 : 1);
    date.tm_sec = 0; /* so that timegm changes the day for a 30th of February, but not for a leap second */
    *timestamp = ((int64_t)timegm(&date) + seconds) * SECOND + fraction - minutes_ahead * MINUTE;
    return end && !*end && seconds <= 60 && date.tm_mday == day;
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
