#include "runtime.h"

#include <string.h>

#include "ptui/runtimes/glossary.h"

const struct runtime *const runtimes[] = {
    &runtime_v8,   &runtime_python, &runtime_rust,    &runtime_native, &runtime_managed,
    &runtime_ruby, &runtime_julia,  &runtime_scripts, &runtime_go,     NULL,
};

const struct lexicon_rule *runtimes_find_word(struct origins *origins, enum vocabulary vocabulary,
                                              const char *name, const char *endings, size_t *length)
{
    struct lexicon *lexicon = &origins->lexicons[vocabulary];
    if (!lexicon->nodes.count)
        for (size_t i = 0; runtimes[i]; i++)
            lexicon_add(lexicon, runtimes[i]->words[vocabulary]);
    return lexicon_find(lexicon, name, endings, length);
}

enum wait wait_of_function(const char *name)
{
    enum wait answer = WAIT_NONE;
    for (size_t i = 0; runtimes[i] && answer == WAIT_NONE; i++)
        if (runtimes[i]->wait_of_function)
            answer = runtimes[i]->wait_of_function(name);
    return answer;
}

enum wait wait_of_state(const char *state)
{
    enum wait answer = WAIT_NONE;
    for (size_t i = 0; runtimes[i] && answer == WAIT_NONE; i++)
        if (runtimes[i]->wait_of_state)
            answer = runtimes[i]->wait_of_state(state);
    return answer;
}

enum contender contender_of_leaf(const char *name)
{
    enum contender answer = CONTENDER_UNKNOWN;
    for (size_t i = 0; runtimes[i] && answer == CONTENDER_UNKNOWN; i++)
        if (runtimes[i]->contender_of_leaf)
            answer = runtimes[i]->contender_of_leaf(name);
    return answer;
}

unsigned traced_delays_of_leaf(const char *name)
{
    unsigned answer = TRACED_ANY;
    for (size_t i = 0; runtimes[i]; i++)
        if (runtimes[i]->traced_delays_of_leaf)
            answer &= runtimes[i]->traced_delays_of_leaf(name);
    return answer;
}

const char *glossary_explain(const char *name)
{
    const char *answer = NULL;
    for (size_t i = 0; runtimes[i] && !answer; i++)
        if (runtimes[i]->explain)
            answer = runtimes[i]->explain(name);
    return answer;
}

const char *advice_on(const struct profile *profile, enum advice_topic topic)
{
    const char *answer = NULL;
    for (size_t i = 0; runtimes[i] && !answer; i++)
        if (runtimes[i]->advise)
            answer = runtimes[i]->advise(profile, topic);
    return answer ? answer : "";
}

const char *advice_runtime_name(const struct profile *profile)
{
    const char *name = advice_on(profile, ADVICE_RUNTIME_NAME);
    return *name ? name : "the runtime and the system";
}

enum stand_in stand_in_of(const char *name)
{
    for (size_t i = 0; runtimes[i]; i++)
        for (const struct stand_in_name *known = runtimes[i]->stand_ins; known && known->name; known++)
            if (*name == *known->name && strcmp(name, known->name) == 0)
                return known->kind;
    return STAND_IN_NONE;
}

bool stand_ins_possible(const struct profile *profile)
{
    for (size_t i = 0; runtimes[i]; i++)
        for (const struct stand_in_name *known = runtimes[i]->stand_ins; known && known->name; known++)
            if (intern_find_text(&profile->strings, known->name) != NONE)
                return true;
    return false;
}
