	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
k:
	global_load_dword v0, v[0:1], off
	s_nop 0
	global_load_dword v2, v[2:3], off
	s_waitcnt vmcnt(0)
	s_getpc_b64 s[0:1]
.Lpost_getpc0:
	s_load_dword s2, s[4:5], 0x0
	s_nop 0
	global_load_dword v4, v[4:5], off
	v_add_u32_e32 v0, v0, v2
	s_endpgm
	.amdhsa_kernel k
.Lfunc_end0:
; Occupancy: 1
amdhsa.kernels:
  - .name: k
    .sgpr_spill_count: 3
    .vgpr_count: 9
    .vgpr_spill_count: 2
