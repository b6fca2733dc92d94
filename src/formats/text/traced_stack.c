#include "traced_stack.h"

#include "formats/perf/metrics.h"

static bool is_kernel_entry(const char *name)
{
    static const char *const starts[] = {"entry_SYS",         "entry_INT",   "asm_",
                                         "ret_from_",         "el0",         "el1",
                                         "do_syscall",        "page_fault",  "secondary_start",
                                         "common_startup",    "system_call", "__secondary_switched",
                                         "__primary_switched"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(name, starts[i]))
            return true;
    return false;
}

static enum stack_side side_of_name(const char *name)
{
    static const char kernel[] =
        "__do_softirq handle_softirqs irq_exit irq_exit_rcu apic_timer_interrupt smp_apic_timer_interrupt "
        "common_interrupt do_IRQ async_page_fault do_page_fault handle_mm_fault do_syscall_64 __schedule "
        "finish_task_switch try_to_wake_up kthread cpu_startup_entry start_kernel vfs_read vfs_write "
        "tracesys";
    static const char user[] =
        "main _start __libc_start_main __libc_start_call_main start_thread __clone clone3 "
        "__clone3 thread_start runtime.goexit runtime.goexit.abi0 runtime.main";
    if (text_is_one_of(name, kernel) || text_starts(name, "__x64_sys_") || text_starts(name, "__arm64_sys_"))
        return SIDE_KERNEL;
    return text_is_one_of(name, user) || strstr(name, "::") ? SIDE_USER : SIDE_UNKNOWN;
}

enum stack_side traced_side(const struct profile *profile, const struct text_call *calls, size_t count)
{
    if (count && is_kernel_entry(profile_text(profile, calls[count - 1].name)))
        return SIDE_KERNEL;
    for (size_t i = count; i-- > 0;) {
        if (calls[i].binary)
            return text_equal(profile_text(profile, calls[i].binary), PERF_KERNEL_FILE) ? SIDE_KERNEL
                                                                                        : SIDE_USER;
        const enum stack_side side =
            calls[i].name ? side_of_name(profile_text(profile, calls[i].name)) : SIDE_USER;
        if (side != SIDE_UNKNOWN)
            return side;
    }
    return SIDE_UNKNOWN;
}

void traced_mark_kernel(struct profile *profile, struct text_call *calls, size_t count)
{
    for (size_t i = 0; i < count; i++)
        calls[i].binary = profile_intern(profile, PERF_KERNEL_FILE);
}

void traced_reverse(struct text_call *calls, size_t count)
{
    for (size_t i = 0; i < count / 2; i++)
        SWAP(struct text_call, calls[i], calls[count - 1 - i]);
}

struct slice traced_unquote(struct slice text)
{
    const bool is_quoted =
        slice_length(text) >= strlen("b''") && slice_starts(text, "b'") && slice_ends(text, "'");
    return is_quoted ? (struct slice){text.start + strlen("b'"), text.end - 1} : text;
}

/* Takes "ffffffff8120b8b0", "0x401136" or "3 [<ffffffff8120b8b0>]" off the front. Returns it, or 0. */
static uint64_t take_address(struct slice *text)
{
    enum { FEWEST_DIGITS = 5 };
    const char *at = text->start;
    int64_t index = 0;
    uint64_t address = 0;
    const bool is_numbered = field_match(&at, "# [<", &index);
    if (!field_hex(&at, &address) || (is_numbered && !field_match(&at, ">]", NULL)))
        return 0;
    const struct slice word = {text->start, at};
    /* A name such as "decade" is hexadecimal too. */
    if ((at < text->end && !field_is_blank(*at)) || slice_length(word) < FEWEST_DIGITS ||
        (at >= text->end && !slice_starts(word, "0x") && !slice_starts(word, "ffff")))
        return 0;
    *text = slice_trim((struct slice){at, text->end});
    return address;
}

struct text_call traced_bcc_frame(struct builder *builder, struct slice text)
{
    struct text_call call = {.is_symbol = true};
    const uint64_t address = take_address(&text);
    text = traced_unquote(text);
    const struct slice module = slice_last_word(text);
    if (module.start > text.start && slice_starts(module, "[") && slice_ends(module, "]")) {
        if (!slice_is(module, "[unknown]"))
            call.binary = stack_text_keep(builder, (struct slice){module.start + 1, module.end - 1});
        text = slice_trim_end(text.start, module.start);
    }
    if (address >> 48 == 0xffff || text_equal(profile_text(builder->profile, call.binary), "kernel"))
        traced_mark_kernel(builder->profile, &call, 1);
    const char *offset = slice_find(text, "+0x");
    if (offset) {
        struct slice file = slice_last_word((struct slice){offset, text.end});
        if (file.start > offset && slice_take_line_number(&file, &call.line))
            call.file = stack_text_keep(builder, file);
        text.end = offset;
    }
    if (!slice_is(text, "[unknown]") && !slice_is(text, "<null sym>"))
        call.name = stack_text_keep(builder, text);
    return call;
}
