// A small stand-in for JetStream 2's shell driver. It has the parts of that interface which
// suites/jetstream2 uses, and none of its code or tests.

load("JetStreamDriver.js");
JetStream.initialize().then(() => JetStream.start());
