# The least that passes for a stripped program of Go 1.20, or with MOVED of Go 1.27, with one function and
# one inlined call. It seeds the binary target, as Go's own programs are too large to mutate.
        .text
code:   .fill 60, 1, 0x90
        .fill 4, 1, 0xc3

        .section .gopclntab, "aw"
        .balign 8
header: .long 0xfffffff1
        .byte 0, 0, 1, 8
        .quad 1, 1, code
        .quad names - header, units - header, files - header, values - header, functions - header
names:  .asciz "main.outer"
inner:  .asciz "main.inner"
units:  .long 0
files:  .asciz "main.go"
values: .byte 0
sizes:  .byte 2, 4, 32, 60, 0
places: .byte 2, 64, 0
lines:  .byte 22, 32, 2, 32, 0
inline: .byte 0, 16, 2, 32, 1, 16, 0
        .balign 4
functions:
        .long 0, record - functions, 64
record: .long 0, 0, 0, 0, sizes - values, places - values, lines - values, 3, 0, 10
        .byte 0, 0, 0, 4
        .long 0, 0, inline - values
        .long -1, -1, -1, 0
tree:   .long 0, inner - names, 4, 20
end:

        .data
        .balign 8
module: .quad header, names
        .fill 18, 8, 0
        .quad code, code + 64, code
        .fill 17, 8, 0
.ifdef MOVED
        .quad 0x100, 0x20, header, tree, end
.else
        .quad tree
.endif
