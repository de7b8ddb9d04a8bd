// Reports the tests that JetStream runs in a shell, in its order. A group's members are its subtests.

spectax.send(
  spectaxJetStream.driver.benchmarks.map((test) => ({
    name: test.name,
    files: [
      ...["JetStreamDriver.js", ...test.files],
      ...test.preloadEntries.map(([, file]) => file),
    ],
    subtests: Object.fromEntries(
      (test.benchmarks ?? [test]).map((member) => [member.name, spectaxJetStream.workOf(member)]),
    ),
  })),
);
