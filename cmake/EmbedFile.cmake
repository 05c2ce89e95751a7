# Script behind kcc_embed_file: writes a C file that includes the bytes of ${file}.
file(SHA1 "${file}" stamp)
file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT [[
__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        ".globl @symbol@Begin, @symbol@End\n"
        ".hidden @symbol@Begin, @symbol@End\n"
        "@symbol@Begin: .incbin \"@file@\"\n"
        "@symbol@End: .byte 0 # @stamp@\n"
        ".popsection\n");
]])
file(TOUCH "${output}")
