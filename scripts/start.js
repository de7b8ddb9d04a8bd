// Runs a program of dist/, named by the first argument, from a checkout.

import "./setup.js";

// npm moves to the checkout's root, but paths on the command line are the user's.
process.chdir(process.env.INIT_CWD ?? ".");
const [program] = process.argv.splice(2, 1);
await import(`../dist/${program}.js`);
