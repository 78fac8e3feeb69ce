// The rounds of a hash on 64-bit words. LLVM splits each bitwise operation in two after it has matched
// its patterns, so "choose" and "majority" take three or four instructions for each half, and not one
// or two. For gfx1100.
#define ROTATE(x, n) ((x) >> (n) | (x) << (64 - (n)))

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void rounds(global ulong *state, uint count) {
  global ulong *own = state + 6 * (64 * __builtin_amdgcn_workgroup_id_x() + __builtin_amdgcn_workitem_id_x());
  ulong a = own[0], b = own[1], c = own[2], e = own[3], f = own[4], g = own[5];
#pragma unroll 6
  for (uint round = 0; round < 6 * count; round++) {
    ulong choice = (e & f) ^ (~e & g), majority = (a & b) ^ (a & c) ^ (b & c);
    ulong sum = choice + (ROTATE(e, 11) ^ ROTATE(e, 23) ^ ROTATE(e, 47));
    g = f, f = e, e = c + sum;
    c = b, b = a, a = sum + majority;
  }
  own[0] = a, own[1] = b, own[2] = c, own[3] = e, own[4] = f, own[5] = g;
}
