#include "dwarf_walk.h"

#include <dwarf.h>

#include "ptui/base/idmap.h"

enum { VARYING = -1, DIRECT_CODES = 1024 };

/* Compilers use a dozen. libdw finds each attribute of a layout by reading all before it. */
enum { MOST_ATTRIBUTES = 256 };

/* Some bytes of known size, then a value in `form` unless that is 0. */
struct step {
    uint32_t size, form;
};

struct layout {
    uint32_t first_step, end_step;
    int tag;
    bool has_children, has_addresses;
};

struct walk {
    Dwarf *dwarf;
    struct form_sizes sizes;
    VEC(struct layout) layouts;
    VEC(struct step) steps;
    uint32_t *direct;   /* layouts by code */
    struct idmap large; /* the same for the rare codes beyond that */
};

static int size_of_form(uint64_t form, struct form_sizes sizes)
{
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return 0;
    case DW_FORM_flag:
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return 1;
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return 2;
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return 3;
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return 4;
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sup8:
    case DW_FORM_ref_sig8:
        return 8;
    case DW_FORM_data16:
        return 16;
    case DW_FORM_addr:
        return sizes.address;
    case DW_FORM_ref_addr:
        return sizes.reference;
    case DW_FORM_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_line_strp:
    case DW_FORM_sec_offset:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return sizes.offset;
    default:
        return VARYING;
    }
}

void skip_form(struct cursor *bytes, uint64_t form, struct form_sizes sizes)
{
    if (form == DW_FORM_indirect)
        form = cursor_varint(bytes, false);
    uint64_t size = 0;
    switch (form) {
    case DW_FORM_sdata:
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
        while (cursor_byte(bytes) >= 0x80)
            continue;
        break;
    case DW_FORM_string:
        cursor_text(bytes);
        break;
    case DW_FORM_block1:
        size = cursor_byte(bytes);
        break;
    case DW_FORM_block2:
        size = cursor_number(bytes, 2);
        break;
    case DW_FORM_block4:
        size = cursor_number(bytes, 4);
        break;
    case DW_FORM_block:
    case DW_FORM_exprloc:
        size = cursor_varint(bytes, false);
        break;
    default:
        size = (uint64_t)size_of_form(form, sizes);
    }
    *bytes = cursor_after(*bytes, size);
}

static uint32_t learn_layout(struct walk *walk, Dwarf_Die *die)
{
    struct layout layout = {(uint32_t)walk->steps.count, .tag = dwarf_tag(die)};
    if (layout.tag == DW_TAG_invalid)
        return NONE;
    layout.has_children = dwarf_haschildren(die) > 0;
    struct step step = {0};
    unsigned name = 0;
    unsigned form = 0;
    for (size_t i = 0; dwarf_getabbrevattr(die->abbrev, i, &name, &form, NULL) == 0; i++) {
        if (i == MOST_ATTRIBUTES)
            return NONE;
        layout.has_addresses |= name == DW_AT_low_pc || name == DW_AT_ranges;
        const int size = size_of_form(form, walk->sizes);
        if (size != VARYING) {
            step.size += (uint32_t)size;
        } else {
            vec_push(&walk->steps, (struct step){step.size, form});
            step.size = 0;
        }
    }
    if (step.size > 0)
        vec_push(&walk->steps, step);
    layout.end_step = (uint32_t)walk->steps.count;
    vec_push(&walk->layouts, layout);
    return (uint32_t)walk->layouts.count - 1;
}

static const struct layout *layout_of(struct walk *walk, uint64_t code, Dwarf_Die *die)
{
    uint32_t number = code < DIRECT_CODES ? walk->direct[code] : idmap_get(&walk->large, code);
    if (number == NONE) {
        number = learn_layout(walk, die);
        if (number == NONE)
            return NULL;
        if (code < DIRECT_CODES)
            walk->direct[code] = number;
        else
            idmap_set(&walk->large, code, number);
    }
    return &walk->layouts.items[number];
}

/* Returns how many bytes there are from the unit's first entry to its end, or 0. */
static size_t measure_unit(struct walk *walk, Dwarf_Die *unit)
{
    Dwarf_Half version = 0;
    Dwarf_Off next = 0;
    const Dwarf_Off first = dwarf_dieoffset(unit);
    if (dwarf_next_unit(walk->dwarf, first - dwarf_cuoffset(unit), &next, NULL, &version, NULL,
                        &walk->sizes.address, &walk->sizes.offset, NULL, NULL) != 0 ||
        next <= first)
        return 0;
    walk->sizes.reference = version == 2 ? walk->sizes.address : walk->sizes.offset;
    Dwarf_Die last;
    return dwarf_offdie(walk->dwarf, next - 1, &last) && last.cu == unit->cu ? next - first : 0;
}

static void skip_values(const struct walk *walk, const struct layout *layout, struct cursor *bytes)
{
    for (uint32_t i = layout->first_step; i < layout->end_step; i++) {
        *bytes = cursor_after(*bytes, walk->steps.items[i].size);
        if (walk->steps.items[i].form)
            skip_form(bytes, walk->steps.items[i].form, walk->sizes);
    }
}

bool dwarf_walk_code(Dwarf_Die *unit, bool is_big_endian, code_visitor *visit, void *context)
{
    struct walk walk = {dwarf_cu_getdwarf(unit->cu), .direct = memory_indexes(DIRECT_CODES)};
    const size_t size = measure_unit(&walk, unit);
    struct cursor bytes = {unit->addr, size, is_big_endian, size == 0};
    index_vec path = {0};
    uint32_t around = NONE;
    while (bytes.left > 0) {
        Dwarf_Die die = {.addr = (uint8_t *)unit->addr + (size - bytes.left), .cu = unit->cu};
        const uint64_t code = cursor_varint(&bytes, false);
        if (code == 0) {
            around = path.count ? path.items[--path.count] : NONE;
            continue;
        }
        const struct layout *layout = layout_of(&walk, code, &die);
        if (layout)
            skip_values(&walk, layout, &bytes);
        bytes.overran |= !layout;
        if (!layout || bytes.overran)
            break;
        uint32_t inside = around;
        if (layout->tag == DW_TAG_subprogram)
            inside = layout->has_addresses ? visit(context, &die, false, around) : NONE;
        else if (layout->tag == DW_TAG_inlined_subroutine)
            inside = visit(context, &die, true, around);
        if (layout->has_children) {
            vec_push(&path, around);
            around = inside;
        }
    }
    vec_free(&path);
    vec_free(&walk.layouts);
    vec_free(&walk.steps);
    free(walk.direct);
    idmap_free(&walk.large);
    return !bytes.overran;
}
