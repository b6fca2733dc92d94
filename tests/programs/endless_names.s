/* Two functions without symbols, whose names in the DWARF lie past, or run past, the end of a section. */
        .text
        code:
.Lfirst: .fill 32, 1, 0

        .section .debug_abbrev
        .byte 1, 0x11, 1, 0x11, 0x01, 0x12, 0x0b, 0x72, 0x17, 0, 0 /* unit: low_pc, high_pc, str_offsets_base */
        .byte 2, 0x2e, 0, 0x11, 0x01, 0x12, 0x0b, 0x03, 0x25, 0, 0 /* function: the same two, name by index */
        .byte 3, 0x2e, 0, 0x11, 0x01, 0x12, 0x0b, 0x31, 0x10, 0, 0 /* function: the same two, abstract_origin */
        .byte 4, 0x11, 1, 0, 0                                     /* unit */
        .byte 5, 0x2e, 0, 0x03, 0x08, 0, 0, 0                      /* function: name in place */

        .section .debug_str
        .asciz "name"

        .section .debug_str_offsets
        .4byte 8
        .2byte 5, 0
        .4byte 5

        .section .debug_info
.Linfo: .4byte .Lsecond - .Linfo - 4
        .2byte 5
        .byte 1, 8, 0, 0, 0, 0
        .byte 1
        .8byte .Lfirst
        .byte 32
        .4byte 8
        .byte 2
        .8byte .Lfirst
        .byte 16, 0
        .byte 3
        .8byte .Lfirst + 16
        .byte 16
        .4byte .Lorigin - .Linfo
        .byte 0
.Lsecond:
        .4byte .Lend - .Lsecond - 4
        .2byte 5
        .byte 1, 8, 0, 0, 0, 0
        .byte 4
.Lorigin:
        .byte 5
        .ascii "endless"
.Lend:
