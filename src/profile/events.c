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
