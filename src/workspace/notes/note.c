#include "ptui/workspace/notes/note.h"

size_t notes_count(const struct notes *notes, enum note_level level)
{
    size_t count = 0;
    for (size_t i = 0; i < notes->list.count; i++)
        count += notes->list.items[i].level == level;
    return count;
}

void notes_free(struct notes *notes)
{
    vec_free(&notes->list);
    intern_free(&notes->strings);
}
