# By CPUID's vendor, family, model and stepping. A pair is an inclusive range.
# The numbers are from Linux: arch/x86/include/asm/intel-family.h and arch/x86/kernel/cpu/amd.c.

GenuineIntel:
  Haswell: { family: 6, models: [0x3c, 0x3f, 0x45, 0x46] }
  Broadwell: { family: 6, models: [0x3d, 0x47, 0x4f, 0x56] }
  Skylake Client: { family: 6, models: [0x4e, 0x5e] }
  Skylake Server: { family: 6, models: [0x55], steppings: [[0, 4]] }
  Cascade Lake: { family: 6, models: [0x55], steppings: [[5, 7]] }
  Cooper Lake: { family: 6, models: [0x55], steppings: [[10, 11]] }
  Ice Lake Client: { family: 6, models: [0x7d, 0x7e] }
  Ice Lake Server: { family: 6, models: [0x6a, 0x6c] }
  Tiger Lake: { family: 6, models: [0x8c, 0x8d] }
  Rocket Lake: { family: 6, models: [0xa7] }
  Alder Lake: { family: 6, models: [0x97, 0x9a] }
  Raptor Lake: { family: 6, models: [0xb7, 0xba, 0xbf] }
  Sapphire Rapids: { family: 6, models: [0x8f] }
  Emerald Rapids: { family: 6, models: [0xcf] }
  Granite Rapids: { family: 6, models: [0xad, 0xae] }

AuthenticAMD:
  Zen: { family: 0x17, models: [[0x00, 0x2f], [0x50, 0x5f]] }
  Zen 2: { family: 0x17, models: [[0x30, 0x4f], [0x60, 0x7f], [0x90, 0x91], [0xa0, 0xaf]] }
  Zen 3: { family: 0x19, models: [[0x00, 0x0f], [0x20, 0x5f]] }
  Zen 4: { family: 0x19, models: [[0x10, 0x1f], [0x60, 0xaf]] }
  Zen 5: { family: 0x1a, models: [[0x00, 0x2f], [0x40, 0x4f], [0x60, 0x7f], [0xd0, 0xd7]] }
