#include "rivals.h"

#include <pthread.h>

#include "ptui/base/idmap.h"

/* Bounds the work for one row. */
enum { MOST_RIVALS = 1000, SHORT_DISTINCTION = 24 };

struct rivals {
    pthread_mutex_t lock;
    struct idmap firsts; /* by rivalry: rivals form a list */
    uint32_t *next;      /* by routine; NULL until the first question */
    struct idmap known;  /* indexes of `briefs`, by routine */
    VEC(struct brief_routine *) briefs;
};

struct rivals *rivals_create(void)
{
    struct rivals *rivals = memory_zeroed(1, sizeof *rivals);
    pthread_mutex_init(&rivals->lock, NULL);
    return rivals;
}

static void link_rivals(struct rivals *rivals, const struct routine *routines, size_t count)
{
    rivals->next = memory_indexes(count);
    idmap_reserve(&rivals->firsts, count);
    for (uint32_t i = (uint32_t)count; i-- > 0;) {
        const uint64_t rivalry = name_rivalry(routines[i].name);
        rivals->next[i] = idmap_get(&rivals->firsts, rivalry);
        idmap_set(&rivals->firsts, rivalry, i);
    }
}

static struct brief_routine *make_brief(const struct rivals *rivals, const struct routine *routines,
                                        const struct routine *routine)
{
    text_vec names = {0}, distinctions = {0};
    for (uint32_t i = idmap_get(&rivals->firsts, name_rivalry(routine->name));
         i != NONE && names.count + distinctions.count < MOST_RIVALS; i = rivals->next[i]) {
        if (routines[i].name != routine->name)
            vec_push(&names, routines[i].name);
        else if (routines[i].distinction && routines[i].distinction != routine->distinction)
            vec_push(&distinctions, routines[i].distinction);
    }
    struct buffer distinction = {0};
    if (routine->distinction && distinctions.count && strlen(routine->distinction) > SHORT_DISTINCTION)
        text_add_differences(&distinction, routine->distinction, distinctions.items, distinctions.count);
    else if (routine->distinction)
        buffer_add(&distinction, routine->distinction);
    struct brief_routine *brief = memory_zeroed(1, sizeof *brief);
    *brief = (struct brief_routine){brief_name_create(routine->name, names.items, names.count),
                                    buffer_take(&distinction)};
    vec_free(&distinctions);
    vec_free(&names);
    return brief;
}

const struct brief_routine *rivals_brief(struct rivals *rivals, const struct routine *routines, size_t count,
                                         uint32_t index)
{
    pthread_mutex_lock(&rivals->lock);
    if (!rivals->next)
        link_rivals(rivals, routines, count);
    const uint32_t at = idmap_add(&rivals->known, index, (uint32_t)rivals->briefs.count);
    if (at >= rivals->briefs.count)
        vec_push(&rivals->briefs, make_brief(rivals, routines, &routines[index]));
    const struct brief_routine *brief = rivals->briefs.items[at];
    pthread_mutex_unlock(&rivals->lock);
    return brief;
}

void rivals_free(struct rivals *rivals)
{
    for (size_t i = 0; i < rivals->briefs.count; i++) {
        brief_name_free(&rivals->briefs.items[i]->name);
        free(rivals->briefs.items[i]->distinction);
        free(rivals->briefs.items[i]);
    }
    vec_free(&rivals->briefs);
    idmap_free(&rivals->known);
    idmap_free(&rivals->firsts);
    free(rivals->next);
    pthread_mutex_destroy(&rivals->lock);
    free(rivals);
}
