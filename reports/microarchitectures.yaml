# By the vendor, family, model and stepping of /proc/cpuinfo. A pair is an inclusive range.
# On Arm those are the implementer, architecture, part and revision.
#
# The numbers are from Linux: arch/x86/include/asm/intel-family.h, arch/x86/kernel/cpu/amd.c and
# arch/arm64/include/asm/cputype.h. A year is that of the maker's first release of the core, and
# serves only to order the generations. Within a year, the order is this file's.

GenuineIntel:
  maker: Intel
  cores:
    Haswell: { year: 2013, family: 6, models: [0x3c, 0x3f, 0x45, 0x46] }
    Broadwell: { year: 2014, family: 6, models: [0x3d, 0x47, 0x4f, 0x56] }
    Skylake Client: { year: 2015, family: 6, models: [0x4e, 0x5e] }
    Kaby Lake: { year: 2016, family: 6, models: [0x8e, 0x9e], steppings: [[0, 9]] }
    Skylake Server: { year: 2017, family: 6, models: [0x55], steppings: [[0, 4]] }
    Coffee Lake: { year: 2017, family: 6, models: [0x8e, 0x9e], steppings: [[10, 13]] }
    Cannon Lake: { year: 2018, family: 6, models: [0x66] }
    Cascade Lake: { year: 2019, family: 6, models: [0x55], steppings: [[5, 7]] }
    Comet Lake: { year: 2019, family: 6, models: [0xa5, 0xa6] }
    Ice Lake Client: { year: 2019, family: 6, models: [0x7d, 0x7e] }
    Cooper Lake: { year: 2020, family: 6, models: [0x55], steppings: [[10, 11]] }
    Tiger Lake: { year: 2020, family: 6, models: [0x8c, 0x8d] }
    Rocket Lake: { year: 2021, family: 6, models: [0xa7] }
    Ice Lake Server: { year: 2021, family: 6, models: [0x6a, 0x6c] }
    Alder Lake: { year: 2021, family: 6, models: [0x97, 0x9a] }
    Raptor Lake: { year: 2022, family: 6, models: [0xb7, 0xba, 0xbf] }
    Sapphire Rapids: { year: 2023, family: 6, models: [0x8f] }
    Emerald Rapids: { year: 2023, family: 6, models: [0xcf] }
    Meteor Lake: { year: 2023, family: 6, models: [0xaa, 0xac] }
    Sierra Forest: { year: 2024, family: 6, models: [0xaf] }
    Granite Rapids: { year: 2024, family: 6, models: [0xad, 0xae] }
    Lunar Lake: { year: 2024, family: 6, models: [0xbd] }
    Arrow Lake: { year: 2024, family: 6, models: [0xb5, 0xc5, 0xc6] }
    Panther Lake: { year: 2026, family: 6, models: [0xcc] }

AuthenticAMD:
  maker: AMD
  cores:
    # Linux counts Zen+ as Zen, whose speculation controls it shares.
    Zen: { year: 2017, family: 0x17, models: [[0x00, 0x2f], [0x50, 0x5f]] }
    Zen 2:
      { year: 2019, family: 0x17, models: [[0x30, 0x4f], [0x60, 0x7f], [0x90, 0x91], [0xa0, 0xaf]] }
    Zen 3: { year: 2020, family: 0x19, models: [[0x00, 0x0f], [0x20, 0x5f]] }
    Zen 4: { year: 2022, family: 0x19, models: [[0x10, 0x1f], [0x60, 0xaf]] }
    Zen 5:
      { year: 2024, family: 0x1a, models: [[0x00, 0x2f], [0x40, 0x4f], [0x60, 0x7f], [0xd0, 0xd7]] }
    Zen 6: { year: 2026, family: 0x1a, models: [[0x50, 0x5f], [0x80, 0xaf], [0xc0, 0xcf]] }

"0x41":
  maker: Arm
  cores:
    Cortex-A72: { year: 2015, family: 8, models: [0xd08] }
    Neoverse N1: { year: 2019, family: 8, models: [0xd0c] }
    Neoverse V1: { year: 2021, family: 8, models: [0xd40] }
    Neoverse N2: { year: 2021, family: 8, models: [0xd49] }
    Neoverse V2: { year: 2022, family: 8, models: [0xd4f] }
    Neoverse N3: { year: 2024, family: 8, models: [0xd8e] }
    Neoverse V3: { year: 2024, family: 8, models: [0xd84] }

"0x43":
  maker: Cavium
  cores:
    ThunderX2: { year: 2018, family: 8, models: [0x0af] }

"0x46":
  maker: Fujitsu
  cores:
    A64FX: { year: 2019, family: 8, models: [0x001] }

"0x48":
  maker: HiSilicon
  cores:
    TaiShan V110: { year: 2019, family: 8, models: [0xd01] }

"0xc0":
  maker: Ampere
  cores:
    AmpereOne: { year: 2023, family: 8, models: [0xac3, 0xac4] }
