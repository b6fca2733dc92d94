/* A heap replayed an allocation at a time: what each stack allocated, and held, and when. */
#ifndef PTUI_SRC_FORMATS_HEAP_LEDGER_H
#define PTUI_SRC_FORMATS_HEAP_LEDGER_H

#include "metrics.h"

/* The quantities up to HEAP_LEAKED, which is also what is live so far. */
enum { LEDGER_METRICS = HEAP_LEAKED + 1 };

struct account {
    int64_t values[LEDGER_METRICS];
    int64_t reported[HEAP_MEAN + 1]; /* at the last step of time; the last is the level */
    int64_t since;                   /* when it came to that level */
    uint64_t peaks;                  /* as many as there were when it last changed */
    bool is_changed;                 /* since the last step */
};

struct ledger_entry {
    struct time_interval interval;
    int64_t value;
    uint32_t account;
    enum heap_quantity quantity;
};

/* Zeroed, it is empty. */
struct ledger {
    VEC(struct account) accounts;
    index_vec changed;
    VEC(struct ledger_entry) entries;
    int64_t live, peak, allocated, now, step_start;
    uint64_t peaks; /* how often the heap has been larger than ever */
};

/* Returns the account, ready to be changed. What it held at the latest peak is noted only now, so a new peak
 * costs nothing. */
static inline struct account *ledger_open(struct ledger *ledger, uint32_t index)
{
    struct account *account = &ledger->accounts.items[index];
    if (account->peaks != ledger->peaks)
        account->values[HEAP_PEAK] = account->values[HEAP_LEAKED];
    account->peaks = ledger->peaks;
    if (!account->is_changed)
        vec_push(&ledger->changed, index);
    account->is_changed = true;
    return account;
}

/* False if the sizes overflow. */
static inline bool ledger_allocate(struct ledger *ledger, uint32_t index, int64_t size)
{
    if (__builtin_add_overflow(ledger->allocated, size, &ledger->allocated))
        return false;
    struct account *account = ledger_open(ledger, index);
    account->values[HEAP_BLOCKS]++;
    account->values[HEAP_BYTES] += size;
    account->values[HEAP_LEAKED] += size;
    ledger->live += size;
    ledger->peaks += ledger->live > ledger->peak;
    ledger->peak = ledger->live > ledger->peak ? ledger->live : ledger->peak;
    return true;
}

/* False if the stack does not hold so much. */
static inline bool ledger_release(struct ledger *ledger, uint32_t index, int64_t size, bool was_temporary)
{
    struct account *account = ledger_open(ledger, index);
    if (account->values[HEAP_LEAKED] < size)
        return false;
    account->values[HEAP_TEMPORARY] += was_temporary;
    account->values[HEAP_LEAKED] -= size;
    ledger->live -= size;
    return true;
}

/* Says that so many nanoseconds have passed since the start. */
void ledger_set_time(struct ledger *ledger, int64_t now);

/* Makes the accounts' values final, but for the mean. */
void ledger_close(struct ledger *ledger);

/* Then adds the times, and the mean, to the samples that the accounts became. */
void ledger_add_times(const struct ledger *ledger, struct profile *profile, const uint32_t *samples);

void ledger_free(struct ledger *ledger);

#endif
