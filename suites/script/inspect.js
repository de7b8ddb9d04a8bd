// Loaded after a user's script, to learn how to time it.

spectax.send({ definesRun: typeof run === "function" });
