#include "target/inline_asm.h"

#include "target/opcodes.h"
#include "target/patterns.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_STATEMENT = 256 }; // no instruction comes near

static bool names_a_register(const char *operands) {
    return matches(operands,
                   "*[!A-Z0-9_$][VSA][0-9[]*|*EXEC*|*VCC*|*M0*|*SCC*|*TTMP*|*ROW_*|*QUAD_*"
                   "|*WAVE_*|*DPP*");
}

static void read_statement(AsmEffects *effects, char *statement) {
    char *operands = statement + strcspn(statement, " \t");
    char mnemonic[sizeof effects->mnemonic] = "";
    memcpy(mnemonic, statement, MIN((size_t)(operands - statement), sizeof mnemonic - 1));
    if (!effects->statements++)
        memcpy(effects->mnemonic, mnemonic, sizeof mnemonic);
    bool arithmetic = is_arithmetic(mnemonic), waits = matches(mnemonic, "S_WAIT*");
    effects->plain = effects->statements == 1 && arithmetic && mnemonic[0] == 'V' &&
                     !strstr(mnemonic, "DPP") && !names_a_register(operands);
    effects->may_load |=
        !arithmetic && !waits && !matches(mnemonic, "V_*|S_NOP|S_SETPRIO|S_BARRIER|S_[GS]ETREG*");
    effects->counts_loads |= waits && strpbrk(operands, "$123456789");
    effects->writes_mode |= matches(mnemonic, "S_SETREG*|S_DENORM_MODE|S_ROUND_MODE|S_SETVSKIP");
    effects->writes_exec |= matches(mnemonic, "*EXEC*|V_CMPX*|V_CMPSX*") ||
                            !strncmp(operands + strspn(operands, " \t"), "EXEC", strlen("EXEC"));
}

AsmEffects read_inline_asm(const char *text) {
    AsmEffects effects = {0};
    while (*(text += strspn(text, " \t\r\n"))) {
        char statement[LONGEST_STATEMENT];
        size_t line = strcspn(text, "\n"), length = MIN(strcspn(text, "\n;"), sizeof statement - 1);
        for (size_t i = 0; i < length; i++)
            statement[i] = (char)toupper((unsigned char)text[i]);
        statement[length] = '\0';
        if (length && strncmp(statement, "//", 2) != 0)
            read_statement(&effects, statement);
        text += line;
    }
    return effects;
}
