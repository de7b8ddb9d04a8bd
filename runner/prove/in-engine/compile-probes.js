// Compiles every probe in every tier that has it, for a reader of the code.

for (const { make, code, train, prepare, via } of Object.values(probes)) {
  for (const tier of tiers.namesFor(code)) {
    tiers.compile(tier, code, (f) => {
      train?.(f, make());
      (via?.(f) ?? f)(prepare?.(make(), 40) ?? make(), 40);
    });
  }
}
