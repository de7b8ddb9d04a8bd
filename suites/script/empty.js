// Timed beside a whole script, to show how much of its time is the engine's start-up.
