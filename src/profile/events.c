#include "ptui/profile/events.h"

#include "ptui/base/text.h"

static bool are_modifiers(const char *start, const char *end)
{
    while (start < end && strchr("ukhIGHpPSDWebRX", *start))
        start++;
    return start == end;
}

struct event_name event_name_parse(const char *name, size_t length)
{
    const char *repeat = memchr(name, '#', length); /* "cycles#2" is the second event of that name */
    const char *end = repeat ? repeat : name + length, *modifiers = end;
    while (modifiers > name && modifiers[-1] != ':' && modifiers[-1] != '/')
        modifiers--;
    struct event_name parsed = {.base = name};
    if (modifiers > name && are_modifiers(modifiers, end)) {
        const bool user = memchr(modifiers, 'u', (size_t)(end - modifiers)),
                   kernel = memchr(modifiers, 'k', (size_t)(end - modifiers));
        parsed.only_user = user && !kernel;
        parsed.only_kernel = kernel && !user;
        end = modifiers - 1;
    }
    /* Slashes follow either the event, around its settings, or the unit that counts it. */
    const char *slash = memchr(name, '/', (size_t)(end - name));
    if (slash) {
        const size_t first_term = strcspn(slash + 1, ",/=:");
        const bool is_setting = !first_term || slash[1 + first_term] == '=';
        if (is_setting) {
            end = slash;
        } else {
            parsed.base = slash + 1;
            end = parsed.base + first_term < end ? parsed.base + first_term : end;
        }
    }
    parsed.length = (size_t)(end - parsed.base);
    return parsed;
}

bool event_is_tracepoint(struct event_name name)
{
    return memchr(name.base, ':', name.length);
}

bool event_is_clock(struct event_name name)
{
    return text_among("cpu-clock task-clock", name.base, name.length);
}

bool event_is_off_cpu(struct event_name name)
{
    return text_among(EVENT_OFF_CPU, name.base, name.length);
}

/* Intel's cpu_core, cpu_atom and cpu_lowpower; armv8_cortex_a55 and the like; apple_icestorm_pmu. */
static bool starts_with_core_type(const char *name)
{
    return text_starts(name, "cpu_") || text_starts(name, "armv") || text_starts(name, "apple_");
}

static bool is_raw_code(const char *term, size_t length)
{
    return term[length] == '=' || (*term == 'r' && strspn(term + 1, "0123456789abcdefABCDEFx") + 1 == length);
}

size_t event_split_core_type(const char *name, struct buffer *common)
{
    const char *open = strchr(name, '/'), *close = strrchr(name, '/');
    if (open == close || !starts_with_core_type(name))
        return 0;
    const char *event = open + 1, *modifiers = close + 1 + (close[1] == ':');
    const size_t length = strcspn(event, ",/=");
    if (!length || is_raw_code(event, length))
        return 0;
    buffer_cut(common, 0);
    buffer_add_bytes(common, event, length);
    if (event + length < close)
        buffer_format(common, "/%.*s/", (int)(close - event - (ptrdiff_t)length - 1), event + length + 1);
    else if (*modifiers && !memchr(event, ':', length))
        buffer_add(common, ":");
    buffer_add(common, modifiers);
    return (size_t)(open - name);
}
