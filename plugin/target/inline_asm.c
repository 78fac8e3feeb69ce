#include "target/inline_asm.h"

#include "target/opcodes.h"
#include "target/patterns.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_STATEMENT = 256 }; // no instruction comes near

static bool names_a_register(const char *operands) {
    return matches(operands, "*[!A-Z0-9_$][VSA][0-9[]*|*EXEC*|*VCC*|*M0*|*SCC*|*TTMP*");
}

static void read_statement(AsmEffects *effects, char *statement) {
    char *operands = statement + strcspn(statement, " \t");
    char mnemonic[sizeof effects->mnemonic] = "";
    memcpy(mnemonic, statement, MIN((size_t)(operands - statement), sizeof mnemonic - 1));
    if (!effects->statements++)
        memcpy(effects->mnemonic, mnemonic, sizeof mnemonic);
    bool arithmetic = is_arithmetic(mnemonic), waits = matches(mnemonic, "S_WAIT*");
    effects->crosses_threads |= matches(mnemonic, "*DPP*|*LANE*|*MFMA*") ||
                                matches(operands, "*ROW_*|*QUAD_*|*WAVE_*|*DPP*");
    effects->plain = effects->statements == 1 && arithmetic && mnemonic[0] == 'V' &&
                     !effects->crosses_threads && !names_a_register(operands);
    effects->may_load |= (!arithmetic && !waits &&
                          !matches(mnemonic, "V_*|S_NOP|S_SETPRIO|S_BARRIER|S_[GS]ETREG*")) ||
                         matches(mnemonic, "V_MFMA*|V_SMFMAC*|V_WMMA*|V_SWMMAC*");
    effects->counts_loads |= waits && strpbrk(operands, "$123456789");
    effects->writes_mode |= matches(mnemonic, "S_SETREG*|S_DENORM_MODE|S_ROUND_MODE|S_SETVSKIP");
    effects->writes_exec |= matches(mnemonic, "*EXEC*|V_CMPX*|V_CMPSX*") ||
                            !strncmp(operands + strspn(operands, " \t"), "EXEC", strlen("EXEC"));
}

static char *behind_label(char *statement) {
    size_t word = strcspn(statement, " \t");
    const char *colon = memrchr(statement, ':', word);
    // The colon of ${:uid} ends no label.
    if (!colon || memchr(colon, '}', word - (size_t)(colon - statement)))
        return statement;
    char *rest = statement + (colon - statement) + 1;
    return rest + strspn(rest, " \t");
}

AsmEffects read_inline_asm(const char *text) {
    AsmEffects effects = {0};
    while (*(text += strspn(text, " \t\r\n"))) {
        char statement[LONGEST_STATEMENT];
        size_t line = strcspn(text, "\n"), length = MIN(strcspn(text, "\n;"), sizeof statement - 1);
        for (size_t i = 0; i < length; i++)
            statement[i] = (char)toupper((unsigned char)text[i]);
        statement[length] = '\0';
        char *start = behind_label(statement);
        if (*start && strncmp(start, "//", 2) != 0)
            read_statement(&effects, start);
        effects.plain &= start == statement;
        text += line;
    }
    return effects;
}
