// spillway-generate: prints seeded kernels as LLVM IR. See docs/emulator.md.
#include "common/tool.h"
#include "generator/functions.h"
#include "generator/statements.h"

#include <getopt.h>
#include <stdlib.h>

static const char usage[] =
    "usage: spillway-generate [--portable] [--host] SEED...\n"
    "\n"
    "Prints a module with the kernel kSEED for each seed. The first one, divided by 8, chooses "
    "the\n"
    "processor and the flags, which a comment at the top names.\n"
    "\n"
    "  --portable  Use only what the host can run too\n"
    "  --host      Print the twins of the portable kernels, for spillway-emulate --host\n";

enum { SEEDS_ALIKE = 8 };

static const Target targets[] = {
    {"gfx906", "+wavefrontsize64", 9, 64, false},   {"gfx1100", "+wavefrontsize32", 11, 32, false},
    {"gfx942", "+wavefrontsize64", 9, 64, true},    {"gfx1030", "+wavefrontsize32", 10, 32, false},
    {"gfx90a", "+wavefrontsize64", 9, 64, true},    {"gfx1201", "+wavefrontsize32", 12, 32, false},
    {"gfx950", "+wavefrontsize64", 9, 64, true},    {"gfx1100", "+wavefrontsize64", 11, 64, false},
    {"gfx1010", "+wavefrontsize64", 10, 64, false}, {"gfx1151", "+wavefrontsize32", 11, 32, false},
    {"gfx1200", "+wavefrontsize64", 12, 64, false}};

static unsigned parse_seed(const char *text) {
    char *end;
    unsigned long long seed = strtoull(text, &end, 10);
    if (end == text || *end || seed > UINT32_MAX)
        tool_fail("'%s' is no seed", text);
    return seed;
}

static void print_header(Module *module, unsigned number) {
    Random random = {number, 0};
    module->target = &targets[number % COUNT(targets)];
    module->debug_info = chance(&random, 15) && !module->host;
    module->short_branches = chance(&random, 20);
    module->dynamic_lds = number % 5 == 4;
    if (module->host)
        return;
    printf("; llc: -mcpu=%s -mattr=%s", module->target->processor, module->target->features);
    if (module->short_branches)
        printf(" -amdgpu-s-branch-bits=%u", between(&random, 6, 8));
    if (chance(&random, 20))
        printf(" -amdgpu-atomic-optimizer-strategy=DPP");
    printf("\n; emulate: --buffer-bytes=%d --lds=%d --groups=2 --inputs=2\n", BUFFER_BYTES,
           module->dynamic_lds ? DYNAMIC_LDS_WORDS * 4 : 0);
    puts("target triple = \"amdgcn-amd-amdhsa\"");
    if (module->debug_info)
        puts("!llvm.dbg.cu = !{!0}\n"
             "!llvm.module.flags = !{!2}\n"
             "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, "
             "emissionKind: FullDebug)\n"
             "!1 = !DIFile(filename: \"generated.cl\", directory: \".\")\n"
             "!2 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
             "!3 = !DIBasicType(name: \"word\", size: 128, encoding: DW_ATE_unsigned)");
}

int main(int count, char **words) {
    static const struct option options[] = {{"portable", no_argument, NULL, 'p'},
                                            {"host", no_argument, NULL, 'H'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    Module module = {.metadata = 4};
    for (int letter; (letter = getopt_long(count, words, "", options, NULL)) != -1;) {
        if (letter != 'p' && letter != 'H') {
            fputs(usage, letter == 'h' ? stdout : stderr);
            return letter != 'h';
        }
        module.portable = true, module.host |= letter == 'H';
    }
    if (optind == count)
        tool_fail("no seed; see --help");
    print_header(&module, parse_seed(words[optind]) / SEEDS_ALIKE);
    for (int i = optind; i < count; i++)
        print_kernel(&module, parse_seed(words[i]));
    if (fflush(stdout))
        tool_fail("cannot write the module");
}
