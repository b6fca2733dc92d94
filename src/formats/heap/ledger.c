#include "ledger.h"

/* A step is at least this part of the time so far, which keeps them few however long the run. */
enum { STEPS_PER_AGE = 128 };

static void end_level(struct ledger *ledger, uint32_t index, int64_t end)
{
    struct account *account = &ledger->accounts.items[index];
    if (account->reported[HEAP_MEAN] && end > account->since)
        vec_push(
            &ledger->entries,
            (struct ledger_entry){{account->since, end}, account->reported[HEAP_MEAN], index, HEAP_MEAN});
    account->since = end;
}

/* The level at a step's end stands for the whole step. */
static void end_step(struct ledger *ledger)
{
    const struct time_interval step = {ledger->step_start, ledger->now};
    for (size_t i = 0; i < ledger->changed.count; i++) {
        const uint32_t index = ledger->changed.items[i];
        struct account *account = &ledger->accounts.items[index];
        for (enum heap_quantity quantity = 0; quantity < HEAP_MEAN; quantity++) {
            if (account->values[quantity] > account->reported[quantity])
                vec_push(&ledger->entries,
                         (struct ledger_entry){step, account->values[quantity] - account->reported[quantity],
                                               index, quantity});
            account->reported[quantity] = account->values[quantity];
        }
        if (account->reported[HEAP_MEAN] != account->values[HEAP_LEAKED])
            end_level(ledger, index, step.start);
        account->reported[HEAP_MEAN] = account->values[HEAP_LEAKED];
        account->is_changed = false;
    }
    ledger->changed.count = 0;
    ledger->step_start = ledger->now;
}

void ledger_set_time(struct ledger *ledger, int64_t now)
{
    ledger->now = now > ledger->now ? now : ledger->now;
    if (ledger->now - ledger->step_start > ledger->now / STEPS_PER_AGE)
        end_step(ledger);
}

void ledger_close(struct ledger *ledger)
{
    for (uint32_t index = 0; index < ledger->accounts.count; index++)
        ledger_open(ledger, index);
    if (!ledger->now)
        return;
    ledger->now += ledger->now == ledger->step_start;
    end_step(ledger);
    for (uint32_t index = 0; index < ledger->accounts.count; index++)
        end_level(ledger, index, ledger->now);
}

void ledger_add_times(const struct ledger *ledger, struct profile *profile, const uint32_t *samples)
{
    for (size_t i = 0; i < ledger->entries.count; i++) {
        const struct ledger_entry *entry = &ledger->entries.items[i];
        if (entry->quantity == HEAP_MEAN)
            heap_add_level(profile, HEAP_MEAN, samples[entry->account], entry->interval, entry->value,
                           ledger->now);
        else
            times_add_spread(&profile->times, entry->quantity, samples[entry->account], entry->interval,
                             (uint64_t)entry->value);
    }
}

void ledger_free(struct ledger *ledger)
{
    vec_free(&ledger->accounts);
    vec_free(&ledger->changed);
    vec_free(&ledger->entries);
}
