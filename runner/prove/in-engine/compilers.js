// Reports which of its compilers any V8 since 8.4 uses. Needs --allow-natives-syntax.

{
  /** @type {(call: string, f: unknown) => unknown} Null where this V8 lacks the function. */
  const native = (call, f) => {
    try {
      return new Function("f", `return %${call}`)(f);
    } catch {
      return null;
    }
  };

  /** @type {(request: string, tier: string) => boolean} */
  const reaches = (request, tier) => {
    const f = new Function("i", `return i + 1 // ${tier}`);
    native("PrepareFunctionForOptimization(f)", f);
    f(1);
    native(`${request}(f)`, f);
    f(2);
    const isOptimised = () =>
      tier === "Turbofan" && Number(native("GetOptimizationStatus(f)", f)) & 16;
    return Boolean(native(`ActiveTierIs${tier}(f)`, f) ?? isOptimised());
  };

  const pattern = /a+b/;
  for (let i = 0; i < 10; i++) pattern.test("aab");
  const reached = {
    // Some versions count the way into the interpreter as native code.
    Irregexp: native("RegexpHasBytecode(f, true)", pattern) === false,
    Maglev: reaches("OptimizeMaglevOnNextCall", "Maglev"),
    Turbofan: reaches("OptimizeFunctionOnNextCall", "Turbofan"),
  };
  spectax.send(Object.entries(reached).flatMap(([tier, isReached]) => (isReached ? [tier] : [])));
}
