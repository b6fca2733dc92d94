/* Rules come from Go's own table, .eh_frame, .debug_frame, and last from the shape of the code. */
#include "rules.h"

#include <dwarf.h>

#include "ptui/base/idmap.h"
#include "ptui/base/intern.h"
#include "ptui/base/text.h"
#include "symbols/disasm/calls.h"
#include "symbols/object/binary_parts.h"

enum { WORD = 8, MOST_OPERATIONS = 64, RECENT_COUNT = 1021 };

/* libdw inflates every debug section of a file that it is given, so it gets a file of this one alone. */
struct frame_image {
    Elf64_Ehdr header;
    Elf64_Shdr sections[3];
    char names[32];
    uint8_t bytes[];
};

struct rules {
    struct binary *binary;
    bool is_arm, has_sought_debug_frame;
    Dwarf_CFI *eh_frame, *debug_frame; /* or NULL */
    struct frame_image *image;
    Elf *image_elf;
    Dwarf *image_dwarf;
    struct {
        uint64_t address;
        const struct rule *rule;
    } recent[RECENT_COUNT]; /* spares most frames the hash table */
    struct idmap by_address;
    struct intern distinct, expressions;
};

struct rules *rules_create(struct binary *binary)
{
    struct rules *rules = memory_zeroed(1, sizeof *rules);
    rules->binary = binary;
    rules->is_arm = binary->facts.machine == EM_AARCH64;
    rules->eh_frame = binary->facts.has_code ? dwarf_getcfi_elf(binary->file->elf) : NULL;
    return rules;
}

static void open_debug_frame(struct rules *rules, const struct elf_file *file)
{
    const struct elf_section *section = elf_file_debug_section(file, "frame");
    GElf_Ehdr header;
    GElf_Shdr own; /* as it is now: reading lines may have inflated it */
    if (!section || !gelf_getehdr(file->elf, &header) || !gelf_getshdr(section->handle, &own))
        return;
    const struct cursor bytes = elf_section_bytes(file, section);
    const bool is_packed_by_name = bytes.left > 4 && memcmp(bytes.bytes, "ZLIB", 4) == 0;
    if (!bytes.left)
        return;
    struct frame_image *image = rules->image = memory_zeroed(1, sizeof *image + bytes.left);
    image->header = (Elf64_Ehdr){.e_type = ET_EXEC,
                                 .e_machine = header.e_machine,
                                 .e_version = EV_CURRENT,
                                 .e_shoff = offsetof(struct frame_image, sections),
                                 .e_ehsize = sizeof image->header,
                                 .e_shentsize = sizeof *image->sections,
                                 .e_shnum = COUNT_OF(image->sections),
                                 .e_shstrndx = 1};
    memcpy(image->header.e_ident, header.e_ident, EI_NIDENT);
    image->sections[1] = (Elf64_Shdr){.sh_type = SHT_STRTAB,
                                      .sh_offset = offsetof(struct frame_image, names),
                                      .sh_size = sizeof image->names};
    image->sections[2] = (Elf64_Shdr){.sh_name = 1,
                                      .sh_type = SHT_PROGBITS,
                                      .sh_flags = own.sh_flags & SHF_COMPRESSED,
                                      .sh_offset = offsetof(struct frame_image, bytes),
                                      .sh_size = bytes.left,
                                      .sh_addralign = 1};
    const char *name = is_packed_by_name ? ".zdebug_frame" : ".debug_frame";
    memcpy(image->names + 1, name, strlen(name) + 1);
    memcpy(image->bytes, bytes.bytes, bytes.left);
    rules->image_elf = elf_memory((char *)image, sizeof *image + bytes.left);
    rules->image_dwarf = rules->image_elf ? dwarf_begin_elf(rules->image_elf, DWARF_C_READ, NULL) : NULL;
    rules->debug_frame = dwarf_getcfi(rules->image_dwarf);
}

static Dwarf_CFI *debug_frame_of(struct rules *rules)
{
    if (rules->has_sought_debug_frame)
        return rules->debug_frame;
    rules->has_sought_debug_frame = true;
    for (const struct binary *part = rules->binary; part && !rules->image; part = part->debug)
        open_debug_frame(rules, part->file);
    return rules->debug_frame;
}

static void add_sum(struct rule *rule, unsigned target, unsigned base, int32_t offset)
{
    rule->registers[rule->count++] = (struct register_rule){offset, (uint8_t)target, (uint8_t)base};
}

static void add_load(struct rule *rule, unsigned target, int32_t offset)
{
    rule->registers[rule->count++] =
        (struct register_rule){offset, (uint8_t)target, REGISTER_CFA, .loads = true};
}

static bool is_small(uint64_t number)
{
    return (int64_t)number >= INT32_MIN && (int64_t)number <= INT32_MAX;
}

static bool add_expression(struct rules *rules, struct rule *rule, unsigned target, const Dwarf_Op *ops,
                           size_t count)
{
    const bool is_value = ops[count - 1].atom == DW_OP_stack_value;
    struct register_rule register_rule = {0, (uint8_t)target, REGISTER_CFA,
                                          .loads = !is_value && target != REGISTER_CFA};
    count -= is_value;
    if (!count || count > MOST_OPERATIONS)
        return false;
    const bool names_register = count == 1 && ops->number < UNWIND_REGISTER_COUNT;
    if (names_register && ops->atom == DW_OP_regx) {
        register_rule.base = (uint8_t)ops->number;
        register_rule.loads = false;
    } else if (names_register && ops->atom == DW_OP_bregx && is_small(ops->number2)) {
        register_rule.base = (uint8_t)ops->number;
        register_rule.offset = (int32_t)ops->number2;
    } else if (count == 2 && ops->atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst &&
               is_small(ops[1].number)) {
        register_rule.offset = (int32_t)ops[1].number;
    } else if (count > 1 || ops->atom != DW_OP_call_frame_cfa) {
        Dwarf_Op copy[MOST_OPERATIONS];
        memset(copy, 0, count * sizeof *copy); /* the padding too */
        for (size_t i = 0; i < count; i++) {
            copy[i].atom = ops[i].atom;
            copy[i].offset = ops[i].offset;
            copy[i].number = ops[i].number;
            copy[i].number2 = ops[i].number2;
        }
        register_rule.offset = (int32_t)intern_add(&rules->expressions, copy, count * sizeof *copy);
        register_rule.is_expression = true;
    }
    rule->registers[rule->count++] = register_rule;
    return true;
}

static enum rule_kind translate(struct rules *rules, Dwarf_Frame *frame, struct rule *rule)
{
    Dwarf_Op room[3], *ops = NULL;
    size_t count = 0;
    const int link = dwarf_frame_info(frame, NULL, NULL, &rule->interrupts);
    rule->is_trampoline = rule->interrupts;
    if (link < 0 || link >= UNWIND_REGISTER_COUNT || dwarf_frame_cfa(frame, &ops, &count) != 0 || !count ||
        !add_expression(rules, rule, REGISTER_CFA, ops, count) ||
        dwarf_frame_register(frame, link, room, &ops, &count) != 0)
        return RULE_NONE;
    if (!count && ops) /* libdw's way to say that the return address is undefined */
        return RULE_OUTERMOST;
    if (!count && link == X86_PC && !rules->is_arm)
        return RULE_NONE;
    if (!count)
        add_sum(rule, REGISTER_PC, (unsigned)link, 0);
    else if (!add_expression(rules, rule, REGISTER_PC, ops, count))
        return RULE_NONE;
    for (int number = 0; number < (rules->is_arm ? UNWIND_REGISTER_COUNT : X86_PC); number++)
        if (number != link && dwarf_frame_register(frame, number, room, &ops, &count) == 0 && count &&
            !add_expression(rules, rule, (unsigned)number, ops, count))
            return RULE_NONE;
    return RULE_REGISTERS;
}

static bool read_cfi(struct rules *rules, Dwarf_CFI *cfi, uint64_t address, struct rule *rule)
{
    Dwarf_Frame *frame = NULL;
    if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame) != 0)
        return false;
    rule->kind = (uint8_t)translate(rules, frame, rule);
    free(frame);
    if (rule->kind == RULE_NONE)
        *rule = (struct rule){0};
    return rule->kind != RULE_NONE;
}

/* Go's linker makes .debug_frame from this table, which survives stripping and knows more. */
static bool read_go(const struct rules *rules, uint64_t address, struct rule *rule)
{
    enum { ARM_INJECTED = 2 * WORD };
    struct go_frame frame;
    if (!rules->binary->go || !go_table_frame_at(rules->binary->go, address, &frame) ||
        frame.size > INT32_MAX / 2)
        return false;
    /* The scheduler, which mcall enters, works for no goroutine. Go's own profiles start there too. */
    if (frame.is_outermost || text_equal(frame.name, "runtime.mcall")) {
        rule->kind = RULE_OUTERMOST;
        return true;
    }
    rule->kind = frame.switches_stack ? RULE_SWITCHES : RULE_REGISTERS;
    rule->interrupts =
        text_equal(frame.name, "runtime.asyncPreempt") || text_equal(frame.name, "runtime.sigpanic");
    if (!rules->is_arm) {
        add_sum(rule, REGISTER_CFA, X86_SP, frame.size + WORD);
        add_load(rule, REGISTER_PC, -WORD);
        if (frame.size)
            add_load(rule, X86_FP, -2 * WORD);
        return true;
    }
    add_sum(rule, REGISTER_CFA, ARM_SP, frame.size);
    if (frame.size) {
        add_load(rule, REGISTER_PC, -frame.size);
        add_load(rule, ARM_FP, -frame.size - WORD);
    } else {
        add_sum(rule, REGISTER_PC, ARM_LINK, 0);
    }
    /* The signal handler that made up the call saved the link register first. */
    if (rule->interrupts) {
        add_load(rule, ARM_LINK, 0);
        add_sum(rule, ARM_SP, REGISTER_CFA, ARM_INJECTED);
    }
    return true;
}

/* The layouts are those of the kernel's rt_sigframe, at the stack pointer once the handler has returned. */
static void describe_signal_frame(const struct rules *rules, struct rule *rule)
{
    enum { X86_SAVED_AT = 40, ARM_SAVED_AT = 312 };
    static const uint8_t x86_order[] = {8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, X86_SP};
    const unsigned count = rules->is_arm ? UNWIND_REGISTER_COUNT : COUNT_OF(x86_order);
    const unsigned first = rules->is_arm ? ARM_SAVED_AT : X86_SAVED_AT;
    *rule = (struct rule){RULE_REGISTERS, .interrupts = true, .is_trampoline = true};
    add_sum(rule, REGISTER_CFA, rules->is_arm ? ARM_SP : X86_SP, 0);
    add_load(rule, REGISTER_PC, (int32_t)(first + count * WORD));
    for (unsigned i = 0; i < count; i++)
        add_load(rule, rules->is_arm ? i : x86_order[i], (int32_t)(first + i * WORD));
}

static void read_shape(const struct rules *rules, uint64_t address, struct rule *rule)
{
    enum { START_CODE_SIZE = 64 };
    struct binary_symbol symbol = {0};
    const bool is_named = binary_symbol_at(rules->binary, address, &symbol);
    GElf_Ehdr header;
    /* The dynamic loader and musl leave the code that they start with undescribed. */
    if (gelf_getehdr(rules->binary->file->elf, &header) && header.e_entry &&
        address - header.e_entry < START_CODE_SIZE &&
        (!is_named || text_starts(symbol.name, "_start") || text_starts(symbol.name, "_dl_start_user")) &&
        (is_named || rules->eh_frame)) {
        rule->kind = RULE_OUTERMOST;
    } else if (is_named && (address == symbol.start || text_ends(symbol.name, "@plt"))) {
        rule->kind = RULE_STUB;
        add_sum(rule, REGISTER_CFA, rules->is_arm ? ARM_SP : X86_SP, rules->is_arm ? 0 : WORD);
        if (rules->is_arm)
            add_sum(rule, REGISTER_PC, ARM_LINK, 0);
        else
            add_load(rule, REGISTER_PC, -WORD);
    }
}

static void find_rule(struct rules *rules, uint64_t address, struct rule *rule)
{
    if (read_go(rules, address, rule))
        return;
    const bool is_described = read_cfi(rules, rules->eh_frame, address, rule) ||
                              read_cfi(rules, debug_frame_of(rules), address, rule);
    /* Where AArch64's vDSO describes its trampoline at all, it gives too few registers. */
    if ((!is_described || (rules->is_arm && rule->interrupts)) &&
        (ends_signal(rules->binary, address + 1) || ends_signal(rules->binary, address)))
        describe_signal_frame(rules, rule);
    else if (!is_described)
        read_shape(rules, address, rule);
}

static const struct rule *remembered_rule(struct rules *rules, uint64_t address)
{
    uint32_t number = idmap_get(&rules->by_address, address);
    if (number == NONE) {
        struct rule rule = {0};
        find_rule(rules, address, &rule);
        number = intern_add(&rules->distinct, &rule, sizeof rule);
        idmap_set(&rules->by_address, address, number);
    }
    return intern_record(&rules->distinct, number);
}

const struct rule *rules_at(struct rules *rules, uint64_t address)
{
    const size_t slot = address % RECENT_COUNT;
    if (!rules->recent[slot].rule || rules->recent[slot].address != address) {
        rules->recent[slot].address = address;
        rules->recent[slot].rule = remembered_rule(rules, address);
    }
    return rules->recent[slot].rule;
}

const Dwarf_Op *rules_expression(const struct rules *rules, int32_t number, size_t *count)
{
    *count = intern_size(&rules->expressions, (uint32_t)number) / sizeof(Dwarf_Op);
    return intern_record(&rules->expressions, (uint32_t)number);
}

void rules_free(struct rules *rules)
{
    dwarf_cfi_end(rules->eh_frame);
    dwarf_end(rules->image_dwarf);
    elf_end(rules->image_elf);
    free(rules->image);
    idmap_free(&rules->by_address);
    intern_free(&rules->distinct);
    intern_free(&rules->expressions);
    free(rules);
}
