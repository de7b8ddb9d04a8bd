// Reports 200 steps of performance.now(), each with the true time, in microseconds.

{
  const steps = [];
  for (let last = performance.now(); steps.length < 200;) {
    const now = performance.now();
    if (now === last) continue;
    steps.push({ reading: Math.round(now * 1000), exact: spectax.now() * 1000 });
    last = now;
  }
  spectax.send(steps);
}
