# The way of timing: the drivers in this folder, and runner/measure/. Raise the number by hand when a
# change to them could change a figure. That starts a new edition, and older studies cannot resume.
protocol: 1

# Added to that for a user's script. Raise it instead for a change to script/ here, or to
# runner/workloads/script/, so that the suites keep their editions.
scriptRevision: 2

# A test's hash has these in place of its drivers, so that it follows its own source alone. Every
# edition's name rests on them: changing one parts all new records from the reference records.
standIns:
  harness.js: 01f935eee754e2d6cacf3d1af11df3cc9957d40854b6f7228e94c4e1f7932783
  jetstream2/official.js: 13f8b31d0619cfa45c401e9930a5e3c408a3ad83ff070d34e667656b365e4017
  jetstream2/paired.js: caf36e50bb0d33c9049fa3920f61418e2152906f854c486352bccf81de7e9136
  octane/official.js: 88713a0a58ee2aae82c9fe292026b19e5afa1a45815268dca9982b1ec5fb6a22
  octane/paired.js: 6e5d814f4ffca6ff1f1427b901e215f088f6a8a0821a1f38a83a0f0df22c3dc7
  script/paired.js: 9e3bc14686ae71fdc5d38344c98cb8f7267c5652142fe6deee13af97a64d15c0
