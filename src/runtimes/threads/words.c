#include "words.h"

#include "ptui/base/text.h"
#include "ptui/profile/waiting.h"

static const char if_idle[] = "That does no harm if it is only idle.";
static const char see_other[] = "See what that thread does meanwhile.";

static const struct wait_words words[WAIT_NONE + 1] = {
    [WAIT_LOCK] = {"lock", "for a lock", "Shorten what is done while it is held."},
    [WAIT_GROUP] = {"join", "for other threads to finish", "See what they do meanwhile."},
    [WAIT_COND] = {"condition", "for word from another thread", see_other},
    [WAIT_NETWORK] = {"network", "for the network", "The other end is slow, or has nothing to send."},
    [WAIT_SLEEP] = {"sleep", "in a sleep", "It asked to sleep that long."},
    [WAIT_SYSTEM] = {"read or write", "to read or write", "Kernel frames would show on what."},
    [WAIT_IDLE] = {"work", "for work", if_idle},
    [WAIT_CPU] = {"CPU", "for a free CPU", "Other work or a CPU quota held it up."},
    [WAIT_DISK] = {"disk", "for the disk", "Read, write or sync less often."},
    [WAIT_PIPE] = {"pipe", "on a pipe", "The other end is slow."},
    [WAIT_CHILD] = {"child", "for a child process", "See what the child does meanwhile."},
    [WAIT_TERMINAL] = {"terminal", "for the terminal", ""},
    [WAIT_FUTEX] = {"lock or condition", "on a lock or a condition", "The stack does not show which."},
    [WAIT_KERNEL_LOCK] = {"kernel lock", "for a lock in the kernel", ""},
    [WAIT_EVENTS] = {"events", "for events", if_idle},
    [WAIT_POLL] = {"poll", "for a socket or a pipe", if_idle},
    [WAIT_CONNECTION] = {"connection", "for a connection", if_idle},
    [WAIT_SIGNAL] = {"signal", "for a signal", if_idle},
    [WAIT_STOPPED] = {"stopped", "while it was stopped", "A signal or a debugger stopped it."},
    [WAIT_UNKNOWN] = {"unknown", "for something that the stack does not name", ""},
};

struct wait_words thread_wait_words(enum wait wait)
{
    return words[wait];
}

enum wait thread_wait_of_labels(const struct profile *profile, uint32_t set)
{
    const char *noun = profile_label_text(profile, set, WAITS_FOR_KEY);
    for (enum wait wait = 0; noun && wait < WAIT_NONE; wait++)
        if (text_equal(words[wait].noun, noun))
            return wait;
    return WAIT_NONE;
}

bool wait_is_dependent(enum wait wait)
{
    return wait == WAIT_GROUP || wait == WAIT_COND || wait == WAIT_EVENTS;
}

enum bearing thread_bearing_of_labels(const struct profile *profile, uint32_t set)
{
    const enum wait wait = thread_wait_of_labels(profile, set);
    if (wait == WAIT_NONE)
        return BEARING_DIRECT;
    const char *state = profile_label_text(profile, set, THREAD_STATE_KEY);
    if (text_equal(state, THREAD_IDLE))
        return BEARING_IDLE;
    return wait_is_dependent(wait) || text_equal(state, THREAD_UNSEEN) ? BEARING_DEPENDENT : BEARING_DIRECT;
}
