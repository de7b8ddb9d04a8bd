// Standard input carries the runner's requests, so a script that read it would wait for ever.

{
  const refuse = () => {
    throw new Error("a script that is timed by its calls cannot read standard input");
  };
  Object.assign(globalThis, { readline: refuse });
  spectax.shell.guardStreams?.(refuse);
}
