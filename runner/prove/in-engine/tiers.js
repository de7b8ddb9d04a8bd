// Puts a function into a chosen tier of V8. Needs --allow-natives-syntax.

/* exported tiers */
/** @type {Tiers} */
const tiers = (() => {
  /** @param {string} call Written as text, because V8's % syntax is not JavaScript. */
  const native = (call) => new Function("f", `return %${call}`);

  const prepare = native("PrepareFunctionForOptimization(f)");
  const compilers = {
    Ignition: Function.prototype,
    Sparkplug: native("CompileBaseline(f)"),
    Maglev: native("OptimizeMaglevOnNextCall(f)"),
    Turbofan: native("OptimizeFunctionOnNextCall(f)"),
  };
  const breakpoint = "if (tiers.isTracing) %SystemBreak();";
  let copies = 0;

  /** @param {Function} f Tiering up during a trace would change its path. */
  function settle(f) {
    native("NeverOptimizeFunction(f)")(f);
    compilers.Sparkplug(f);
    return f;
  }

  return {
    names: /** @type {Tier[]} */ (Object.keys(compilers)),
    isTracing: false,
    breakpoint: settle(new Function(breakpoint)),
    callTraced: settle(new Function("f, a, i", `${breakpoint} f(a, i); ${breakpoint}`)),
    isIn: (tier, f) => native(`ActiveTierIs${tier}(f)`)(f),
    compile(tier, source, train) {
      // Distinct text, or the copies would share their type feedback.
      const f = (0, eval)(`(${source}) // ${copies++}`);
      prepare(f);
      train(f);
      compilers[tier](f);
      train(f);
      return f;
    },
  };
})();
