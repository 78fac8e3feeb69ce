// Loads and stores. Their names come without the prefix of the address space.
#include "emulator/spaces.h"

#include <string.h>

// The parameter holds the size in bytes, and these.
enum { SIZE = 0xff, SIGN = 0x100, LOW = 0x200, HIGH = 0x400, TWO = 0x800, STRIDE_64 = 0x1000 };

static void prepare_load(Instruction *in, const Processor *processor) {
    assign_roles(in, processor, true, false);
    if (in->opcode->parameter & (LOW | HIGH))
        in->result->width = 16, in->result->shift = in->opcode->parameter & HIGH ? 16 : 0;
}

static void prepare_store(Instruction *in, const Processor *processor) {
    assign_roles(in, processor, false, true);
    if ((in->opcode->parameter & SIZE) < 4)
        in->data->width = 16, in->data->shift = in->opcode->parameter & HIGH ? 16 : 0;
}

// LDS's paired forms have an offset for each part, counted in elements.
static Location locate_part(Wave *wave, const Instruction *in, unsigned lane, int part) {
    int form = in->opcode->parameter;
    Location location = locate(wave, in, lane);
    uint32_t elements = part ? in->modifiers.offset1 : in->modifiers.offset0;
    if (form & TWO)
        location.address =
            (uint32_t)(location.address + elements * (form & SIZE) * (form & STRIDE_64 ? 64 : 1));
    return location;
}

static void load_scalars(Wave *wave, const Instruction *in) {
    unsigned size = in->opcode->parameter & SIZE;
    uint32_t words[16] = {0};
    Location location = locate(wave, in, 0);
    location.address &= size < 4 ? ~0ull : ~3ull;
    access_location(wave, location, 0, words, size, false);
    if (in->opcode->parameter & SIGN)
        words[0] = sign_extend(words[0], 8 * size);
    memcpy(&wave->s[in->result->reg], words, in->result->count * sizeof *words);
}

static void load(Wave *wave, const Instruction *in) {
    if (in->result->kind != VGPR) {
        load_scalars(wave, in);
        return;
    }
    count_scratch_access(wave, in);
    int form = in->opcode->parameter;
    unsigned size = form & SIZE, shift = in->result->shift;
    uint32_t mask = in->result->width ? 0xffffu << shift : ~0u;
    EACH_LANE(lane, exec_of(wave)) {
        uint32_t words[4] = {0};
        for (int part = 0; part <= !!(form & TWO); part++)
            access_location(wave, locate_part(wave, in, lane, part), lane, &words[part * size / 4],
                            size, false);
        if (form & SIGN)
            words[0] = sign_extend(words[0], 8 * size);
        for (unsigned i = 0; i < in->result->count && i < 4; i++) {
            uint32_t *reg = &wave->v[in->result->reg + i][lane];
            *reg = (*reg & ~mask) | (words[i] << shift & mask);
        }
    }
}

static void store(Wave *wave, const Instruction *in) {
    count_scratch_access(wave, in);
    int form = in->opcode->parameter;
    for (int part = 0; part <= !!(form & TWO); part++) {
        const Operand *data = part ? in->data2 : in->data;
        EACH_LANE(lane, exec_of(wave)) {
            uint32_t words[4];
            for (unsigned i = 0; i < data->count; i++)
                words[i] = wave->v[data->reg + i][lane] >> data->shift;
            access_location(wave, locate_part(wave, in, lane, part), lane, words, form & SIZE,
                            true);
        }
    }
}

#define LOAD(names, form) OPCODE(names, .run = load, .prepare = prepare_load, .parameter = (form))
#define STORE(names, form)                                                                         \
    OPCODE(names, .run = store, .prepare = prepare_store, .parameter = (form))

LOAD("load_ubyte load_u8 read_u8", 1);
LOAD("load_sbyte load_i8 read_i8", 1 | SIGN);
LOAD("load_ushort load_u16 read_u16", 2);
LOAD("load_sshort load_i16 read_i16", 2 | SIGN);
LOAD("load_dword load_b32 read_b32", 4);
LOAD("load_dwordx2 load_b64 read_b64", 8);
LOAD("load_dwordx3 load_b96 read_b96", 12);
LOAD("load_dwordx4 load_b128 read_b128", 16);
LOAD("load_dwordx8 load_b256", 32);
LOAD("load_dwordx16 load_b512", 64);
LOAD("load_ubyte_d16 load_d16_u8 load_u8_d16 read_u8_d16", 1 | LOW);
LOAD("load_sbyte_d16 load_d16_i8 load_i8_d16 read_i8_d16", 1 | SIGN | LOW);
LOAD("load_short_d16 load_d16_b16 load_u16_d16 read_u16_d16", 2 | LOW);
LOAD("load_ubyte_d16_hi load_d16_hi_u8 load_u8_d16_hi read_u8_d16_hi", 1 | HIGH);
LOAD("load_sbyte_d16_hi load_d16_hi_i8 load_i8_d16_hi read_i8_d16_hi", 1 | SIGN | HIGH);
LOAD("load_short_d16_hi load_d16_hi_b16 load_u16_d16_hi read_u16_d16_hi", 2 | HIGH);
LOAD("read2_b32 load_2addr_b32", 4 | TWO);
LOAD("read2_b64 load_2addr_b64", 8 | TWO);
LOAD("read2st64_b32 load_2addr_stride64_b32", 4 | TWO | STRIDE_64);
LOAD("read2st64_b64 load_2addr_stride64_b64", 8 | TWO | STRIDE_64);

STORE("store_byte store_b8 write_b8", 1);
STORE("store_short store_b16 write_b16", 2);
STORE("store_dword store_b32 write_b32", 4);
STORE("store_dwordx2 store_b64 write_b64", 8);
STORE("store_dwordx3 store_b96 write_b96", 12);
STORE("store_dwordx4 store_b128 write_b128", 16);
STORE("store_byte_d16_hi store_d16_hi_b8 store_b8_d16_hi write_b8_d16_hi", 1 | HIGH);
STORE("store_short_d16_hi store_d16_hi_b16 store_b16_d16_hi write_b16_d16_hi", 2 | HIGH);
STORE("write2_b32 store_2addr_b32", 4 | TWO);
STORE("write2_b64 store_2addr_b64", 8 | TWO);
STORE("write2st64_b32 store_2addr_stride64_b32", 4 | TWO | STRIDE_64);
STORE("write2st64_b64 store_2addr_stride64_b64", 8 | TWO | STRIDE_64);
