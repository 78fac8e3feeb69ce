import unittest

from assembly import Listing
from counts import differences
from flow import Body
from measure import read_remarks
from modules import Kernel
from score import judge
from simulation import Simulation, steady_cycles

ADD, LOAD, WAIT = "v_add_u32 v0, v1, v2", "global_load_dword v3, v[4:5], off", "s_waitcnt vmcnt(0)"
METADATA = dict(vgpr_count=9, sgpr_count=20, vgpr_spill_count=0, sgpr_spill_count=0,
                private_segment_fixed_size=0, group_segment_fixed_size=0,
                max_flat_workgroup_size=256, wavefront_size=64)


def listing(lines, occupancy=8, cpu="gfx90a", **metadata):
    code = "\n".join(line if line[0] == "." else f"\t{line}" for line in lines)
    fields = "".join(f"    .{key}: {value}\n" for key, value in (METADATA | metadata).items())
    return Listing(f'\t.amdgcn_target "amdgcn-amd-amdhsa--{cpu}"\n\t.type\tk,@function\nk:\n'
                   f"{code}\n\t.amdhsa_kernel k\n.Lfunc_end0:\n; Occupancy: {occupancy}\n"
                   f"amdhsa.kernels:\n  - .name: k\n{fields}")


def loop(*lines):
    return [".LBB0_1: ; %header", ".  ; =>This Inner Loop Header: Depth=1", *lines,
            "s_cbranch_scc1 .LBB0_1", ".LBB0_2:", "s_endpgm"]


def score(old, new, dynamic_lds=(0,)):
    return judge(Kernel("k", "k", {}, dynamic_lds), old, new, is_cracker=False)


class Figures(unittest.TestCase):
    def test_only_a_nop_between_loads_of_one_kind_breaks_a_run(self):
        code = [LOAD, "s_nop 0", LOAD, ".Lpost_getpc0:", "s_load_dword s2, s[4:5]", "s_nop 0", LOAD]
        found = listing(code, sgpr_spill_count=3).kernels["k"]
        self.assertEqual((found.instrs, found.broken_runs, found.long_jumps, found.sspills),
                         (6, 1, 1, 3))

    def test_waves_that_can_launch(self):
        def waves(dynamic_lds=0, **figures):
            return listing([ADD], **figures).kernels["k"].launch(dynamic_lds)[0]

        self.assertEqual(waves(), 8)
        self.assertEqual(waves(sgpr_count=81), 7)  # 800 / (96 + 16)
        self.assertEqual(waves(occupancy=7, max_flat_workgroup_size=1024), 4)  # one whole group
        self.assertEqual(waves(21504), 3)
        self.assertEqual(waves(21505), 2)  # the granule leaves no room for a third group


class Simulator(unittest.TestCase):
    def assert_cycles(self, expected, code, waves, cpu="gfx90a", level="l2", group=1):
        cycles = steady_cycles(tuple(code), cpu, level, waves, group)
        self.assertAlmostEqual(cycles, expected, delta=0.03 * expected)

    def test_waves_do_not_speed_up_a_busy_unit(self):
        self.assert_cycles(40, [ADD] * 10, 1)
        self.assert_cycles(40, [ADD] * 10, 8)
        self.assert_cycles(160, ["v_rcp_f32 v0, v1"] * 10, 8)
        self.assert_cycles(32, ["v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], 0"], 2)

    def test_waves_hide_latency_up_to_the_bandwidth(self):
        self.assert_cycles(328, [LOAD, WAIT], 1)  # 320, 4 for the word, and the wait's own slot
        self.assert_cycles(164, [LOAD, WAIT], 2)
        self.assert_cycles(100, [LOAD, WAIT], 10, level="dram")

    def test_rdna_waits_for_a_result(self):
        self.assert_cycles(1, [ADD], 1, "gfx1100")
        self.assert_cycles(5, ["v_add_u32 v0, v0, v2"], 1, "gfx1100")

    def test_a_barrier_keeps_a_group_from_overlapping_its_phases(self):
        code = [LOAD, WAIT, "s_barrier", *[ADD] * 80, "s_barrier"]
        alone, together = (steady_cycles(tuple(code), "gfx90a", "l2", 2, size) for size in (1, 2))
        self.assertGreater(together, 1.3 * alone)

    def test_a_known_trip_count_replaces_the_guess(self):
        code = listing(loop(*[ADD] * 50))
        for known, trips in ({}, 1000), (dict(header=30), 30):
            simulation = Simulation(code.kernels["k"], Body(code.functions, "k"), known)
            self.assertAlmostEqual(simulation.cycles(1000, "l1", 0) / trips, 200, delta=6)


class Verdicts(unittest.TestCase):
    def test_a_wave_bought_with_work_is_a_loss_where_the_alu_is_busy(self):
        result = score(listing(loop(*[ADD] * 100), 4), listing(loop(*[ADD] * 104), 8))
        self.assertEqual((result.waves, result.slower, result.hurt), ([4, 8], True, False))
        self.assertAlmostEqual(result.time, 1.04, delta=0.01)

    def test_a_wave_that_dynamic_lds_may_forbid_gains_nothing(self):
        old, new = (listing(loop(LOAD, WAIT), waves) for waves in (2, 4))
        self.assertLess(score(old, new).time, 0.55)
        result = score(old, new, dynamic_lds=(0, 32768))
        self.assertEqual((result.waves, result.time, result.faster), ([2, 2], 1, False))

    def test_harm(self):
        old = listing([ADD], private_segment_fixed_size=16)
        self.assertFalse(score(old, old).hurt)
        self.assertTrue(score(old, None).hurt)
        self.assertTrue(score(old, listing([ADD], private_segment_fixed_size=20)).hurt)
        self.assertTrue(score(old, listing([ADD], vgpr_spill_count=1)).hurt)
        self.assertTrue(score(old, listing([ADD], 7, private_segment_fixed_size=16)).hurt)
        self.assertFalse(score(old, listing([ADD], 7)).hurt)  # it has shed its scratch


class Trials(unittest.TestCase):
    def test_a_figure_that_comes_out_otherwise_is_named(self):
        def remark(name, function, **arguments):
            rows = "".join(f"  - {key}:  '{value}'\n" for key, value in arguments.items())
            return f"--- !Passed\nName: {name}\nFunction: {function}\nArgs:\n{rows}...\n"

        trial = dict(TrialVGPRs=64, TrialSGPRs=20, TrialVGPRSpills=0, TrialSGPRSpills=0,
                     TrialScratch=0)
        final = dict(Name="x", VGPRs=64, SGPRs=20, VGPRSpills=0, SGPRSpills=0, ScratchBytes=0)
        record = (remark("Chosen", "same", **trial) + remark("Summary", "same", **final) +
                  remark("Chosen", "off", **trial | dict(TrialScratch=8)) +
                  remark("Summary", "off", **final) +
                  remark("Chosen", "untried", Waves=8) + remark("Summary", "untried", **final))
        self.assertEqual(differences(read_remarks(record)),
                         dict(same={}, off=dict(ScratchBytes="8>0")))


unittest.main()
