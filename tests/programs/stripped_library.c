/* Spends its time in two functions that it does not export, which lie just after one that it does. */
static volatile unsigned sink;

static void heavy(void);
static void light(void);

void work(void)
{
    heavy();
    light();
    sink++;
}

__attribute__((noinline)) static void heavy(void)
{
    for (unsigned i = 0; i < 90000000; i++)
        sink += i;
}

__attribute__((noinline)) static void light(void)
{
    for (unsigned i = 0; i < 30000000; i++)
        sink ^= i;
}
