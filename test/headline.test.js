// The first screen must not mislead, whatever mix of records it is given.

import assert from "node:assert/strict";
import { test } from "node:test";
import { parseHTML } from "linkedom";
import { findingsOf } from "../dist/analyse/findings.js";
import { analyse } from "../dist/analyse/results.js";
import { recipeFor, recordOfRecipe } from "../dist/study/recipe.js";
import { fixedColours } from "../dist/report/colours.js";
import { renderReport } from "../dist/report/index.js";
import { cpus, probedSitting, syntheticBoots, syntheticSitting } from "./support/synthetic.js";

const [I, P] = ["index-masking", "pointer-poisoning"];
const three = ["zen2", "zen3", "zen4"];
const on = (name, costs, options) =>
  probedSitting({ name, cpu: cpus[name], costs, noise: 1e-6, ...options });

async function openingOf(records) {
  const { document } = parseHTML(await renderReport("html", analyse(records)));
  const svg = document.querySelector("svg");
  const nameOf = (rect) =>
    Object.keys(fixedColours).find((name) => fixedColours[name] === rect.getAttribute("fill"));
  const rects = [...svg.querySelectorAll('[aria-label="rect"] rect')];
  return {
    answer: document.querySelector("p").textContent,
    text: svg.textContent,
    steps: rects.map(nameOf),
    widths: new Set(rects.map((rect) => Math.round(rect.getAttribute("width")))),
    triangles: svg
      .querySelector('[aria-label="line"][stroke-dasharray] path')
      ?.getAttribute("d")
      .split("L").length,
  };
}

test("a study with another baseline is no part of a stack", async () => {
  const other = (name) => {
    const file = on(name, { [I]: 0.08 }, { study: "other", hour: 1 });
    for (const arm of file.sitting.plan.arms) arm.flags.push("--no-maglev");
    return file;
  };
  const { answer, steps } = await openingOf(
    three.flatMap((name) => [on(name, { [I]: 0.05, [P]: 0.1 }), other(name)]),
  );
  assert.match(answer, /together cost 15\.5%/);
  assert.deepEqual(steps, [I, P, I, P, I, P]);
});

test("a difference between two machines is never drawn as a step", async () => {
  const { widths, text } = await openingOf([
    on("a", { [I]: 0.05, [P]: 0.1, ssbd: 0.03 }, { cpu: cpus.zen4 }),
    on("b", { [I]: 0.1, [P]: 0.2, ssbd: null }, { cpu: cpus.zen4 }),
  ]);
  assert.equal(widths.size, 1, "a narrow segment is a negative one");
  assert.match(text, /19\.0%/);
});

test("a CPU that lacks the first step keeps its bar, and the steps that it has", async () => {
  const { steps, text } = await openingOf(
    three.map((name) => on(name, { ssbd: name === "zen4" ? null : 0.2, [I]: 0.05, [P]: 0.1 })),
  );
  assert.deepEqual(steps, ["ssbd", I, P, "ssbd", I, P, I, P]);
  assert.match(text, /ssbdn\/a/);
});

test("the kernel's line is of one comparison of boots", async () => {
  const records = three.flatMap((name) => {
    const boots = syntheticBoots({ name, cpu: cpus[name], overhead: 0.3 });
    for (const {
      sitting: { host },
    } of name === "zen4" ? boots : [])
      host.commandLine = host.commandLine.replace("mitigations=off", "nopti");
    return [on(name, { [I]: 0.05 }), ...boots];
  });
  assert.equal((await openingOf(records)).triangles, 2);
});

test("a brief trial on another machine, known or not, leaves the answer as it was", async () => {
  const sound = three.map((name) => on(name, { [I]: 0.05, [P]: 0.1 }));
  const { answer } = await openingOf(sound);
  assert.match(answer, /the cost persists/);
  for (const [cpu, blocks] of [
    [cpus.zen4, 2],
    [cpus.unknown, 2],
    [cpus.zen, 1],
  ])
    assert.equal(
      (await openingOf([...sound, on("trial", { [I]: 0.3 }, { cpu, blocks })])).answer,
      answer,
    );
});

test("a small cost that has a verdict does not speak for a total that has none", async () => {
  const records = three.map((name, n) => on(name, { [P]: 0.02, [I]: [-0.05, 0.1, 0.3][n] }));
  assert.match((await openingOf(records)).answer, /no verdict yet: .* together cost 32\.6%/);
});

test("two designs give a verdict, with its years, and the time that is added", async () => {
  const { answer, text } = await openingOf([
    on("zen3", { [I]: 0.16 }, { ms: 4 }),
    on("zen5", { [I]: 0.2 }, { ms: 3.2 }),
  ]);
  assert.match(
    answer,
    /^On AMD CPUs from 2020 to 2024, the cost persists, and has grown as a percentage:/,
  );
  assert.match(
    answer,
    /1\.25 .* 640 µs on Zen 5 and 640 µs on Zen 3\. With no mitigation, the newer takes 0\.80 times/,
  );
  assert.match(answer, /The intervals do not include day-to-day variation/);
  assert.match(text, /Zen 32020\+640 µs/);
});

test("a CPU whose core's state is unknown is in view, and in no ratio", async () => {
  const unknown = (name) => syntheticSitting({ name, cpu: cpus[name], costs: { [I]: 0.01 } });
  const mixed = await openingOf([
    unknown("zen"),
    on("zen3", { [I]: 0.1 }),
    on("zen5", { [I]: 0.1 }),
  ]);
  assert.match(mixed.answer, /from 2020 to 2024, the cost persists:.* 1\.00 \[/);
  assert.match(mixed.text, /Zen2017.{5,10}state unknown/);
  const { answer } = await openingOf(three.map(unknown));
  assert.match(answer, /no verdict yet: .* state is not known/);
  assert.doesNotMatch(answer, /times/);
});

test("today's edition leads, although an earlier one has more generations", async () => {
  const recipe = recordOfRecipe(recipeFor("patched"));
  const earlier = { recipe: { ...recipe, patches: "earlier" }, engineHash: "earlier", hour: 9 };
  const { answer, text } = await openingOf([
    ...three.map((name) => on(name, { [I]: 0.3 }, earlier)),
    on("zen5", { [I]: 0.1 }, { recipe }),
  ]);
  assert.match(answer, /no verdict yet: .* costs 10\.0%/);
  assert.equal(text.match(/other edition/g).length, 3);
});

test("two subsets of one size are not one workload", async () => {
  const notes = [{ kind: "subset", chosen: 1, all: 15, of: "tests" }];
  const { steps } = await openingOf([
    on("zen", { [I]: 0.05 }, { tests: ["A"], notes }),
    on("broadwell", { [I]: 0.3 }, { tests: ["B"], notes }),
  ]);
  assert.equal(steps.length, 1);
});

test("an unknown CPU that a hosts file gives no line joins its maker's others", () => {
  const unknown = on("new", { [I]: 0.05 }, { cpu: { ...cpus.broadwell, model: 1 } });
  unknown.sitting.host.given = { microarchitecture: "Next", year: 2030 };
  const [trend] = findingsOf(
    analyse([on("broadwell", { [I]: 0.05 }), on("skylake", { [I]: 0.05 }), unknown]),
  ).trends;
  assert.deepEqual([trend.line, trend.verdict], ["server", "persistent"]);
});
