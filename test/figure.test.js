// The number that is read from a program's line, however that is dressed.

import assert from "node:assert/strict";
import { test } from "node:test";
import { figureIn, lastMatchIn } from "../dist/measure/figure.js";
import { factorBetween } from "../dist/measure/units.js";

const read = (line, { source }) => figureIn(lastMatchIn(line, source), source);

for (const [line, pattern, value, unit = ""] of [
  ["1,200,403 ops/sec", /([\d,]+) ops\/sec/, 1200403, "ops/sec"],
  ["x 1,200.5 ops/sec ±1%", /x ([\d,]+)/, 1200.5, "ops/sec"],
  ["rate 1'200'403", /rate (\S+)/, 1200403],
  ["rate 1 200 403", /rate ([\d ]+)/, 1200403],
  ["mean 123.5 ms", /mean.*(\d+) ms/, 123.5, "ms"],
  ["took 12.5s", /took (\d+)/, 12.5, "s"],
  ["took 1.5e-3", /took ([\d.]+)/, 0.0015],
  ["took .25.", /took ([\d.]+)/, 0.25],
  ["done...25", /(\d+)$/, 25],
  ["took 902µs", /took (\S+)/, 902, "µs"],
  ["\u001b[32m42\u001b[0m", /(\d+)/, 42],
  ["10%\r50%\r7 s", /(\d+)/, 7, "s"],
  ["x,100,200", /^x,(\d+)/, 100],
  ["run 1 200 ops", /run \d+ (\d+)/, 200, "ops"],
  ["sha256 123.45k", /^sha256 +([\d.]+)k/, 123.45, "k"],
  ["real\t0m2.5s", /m([\d.]+)s/, 2.5, "s"],
  ["rsa 2048 bits 0.000612s 0.000018s", /bits ([\d.]+)s/, 0.000612, "s"],
  ["sha256,16,123.6", /([\d.]+)$/, 123.6],
  ["t=10s 1234 ops/s", /(\d+) ops/, 1234, "ops/s"],
  ["sha256:42.5 MB/s", /:([\d.]+)/, 42.5, "MB/s"],
  ["lat (usec): min=7, avg=902.5, stdev=3", /avg=([\d.]+)/, 902.5, "usec"],
  ["12:30:01 run 3: 25 ms", /([\d.]+) ms/, 25, "ms"],
]) {
  test(`${JSON.stringify(line)} by ${pattern} is ${value}`, () => {
    const figure = read(line, pattern);
    assert.deepEqual([figure.value, figure.unit], [value, unit]);
  });
}

for (const [line, pattern, cause] of [
  ["1,200,403 ops/sec", /([\d.]+) ops\/sec/, /"403" in "1,200,403 ops\/sec", may be a part/],
  ["1,200,403 ops, 5 runs", /(\d+) ops,/, /may be a part/],
  ["took 1,5", /(\d+)$/, /may be a part/],
  ["rate 1,200", /rate (\d+)/, /may be a part/],
  ["1.200.403 ops", /(\d+) ops/, /may be a part/],
  ["1 200 403 ops", /(\d+) ops/, /may be a part/],
  ["took 0,902", /took ([\d,]+)/, /no positive number/],
  ["real\t1m2.5s", /m([\d.]+)s/, /part of a duration/],
  ["real\t1m2.5s", /real\s+(\d+)/, /part of a duration/],
  ["elapsed 1:02.50", /:([\d.]+)/, /part of a duration/],
  ["change -5 ms", /(\d+) ms/, /follows a -/],
  ["took <1 ms", /(\d+) ms/, /follows a </],
]) {
  test(`${JSON.stringify(line)} by ${pattern} is refused`, () =>
    assert.throws(() => read(line, pattern), cause));
}

test("units are converted where that is certain, and otherwise not compared", () => {
  for (const [from, to, factor] of [
    ["us", "ms", 1e-3],
    ["s/op", "ms/op", 1e3],
    ["M", "k", 1e3],
    ["k", "ops/sec", 1e3],
    ["M ops/s", "ops/s", 1e6],
    ["GiB/s", "MiB/s", 1024],
    ["MB/s", "MB/s", 1],
    ["slow", "fast", 1],
    ["Mpps", "Kpps", 1e3],
    ["Milliseconds", "Seconds", 1e-3],
    ["Gcells", "Mcells", undefined],
    ["G/s", "M/s", undefined],
    ["GB/s", "MB/s", undefined],
    ["s/it", "it/s", undefined],
    ["ops/ms", "ops/s", undefined],
    ["ms", "", undefined],
  ])
    assert.equal(factorBetween(from, to)?.toPrecision(9), factor?.toPrecision(9), `${from}, ${to}`);
});
