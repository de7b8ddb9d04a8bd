// Reports 64 steps of performance.now(), each with the true time, in microseconds.

{
  const steps = [];
  for (let last = performance.now(); steps.length < 64;) {
    const now = performance.now();
    if (now === last) continue;
    steps.push({ reading: Math.round(now * 1000), exact: Math.round(spectax.now() * 1000) });
    last = now;
  }
  spectax.send(steps);
}
