import assert from "node:assert/strict";
import { test } from "node:test";
import { readAllRecords } from "../../../dist/records/folder.js";
import { attempt } from "../../../dist/system/programs.js";
import { reportOn } from "../../support/cli.js";
import { fleetOf, when } from "../../support/fleet.js";
import { startNetwork } from "../../support/namespaces.js";
import { lacking } from "../../support/programs.js";

const mayUnshare = (await attempt(["unshare", "--net", "--mount", "--uts", "true"])).ok;
const skip = mayUnshare ? lacking("ip", "ssh", "sshd") : "namespaces need root";

test("a study reaches hosts that share nothing, and outlasts a cut link", { skip }, async (t) => {
  const { config, under, runs, setLink, stop } = await startNetwork([
    { name: "ada", hasNode: false },
    { name: "bo", hasNode: true },
  ]);
  t.after(stop);
  assert.throws(() => runs.ada("node --version 2>&1"));
  const hosts = ["ada", { ssh: "bo", node: "/run/node" }];
  const fleet = fleetOf({ defaults: { "ssh-config": config }, hosts }, { blocks: 8 });

  const cut = await fleet.run({
    under,
    ...when(/ada: running, [1-9]/, () => setLink("ada", "down")),
  });
  assert.equal(cut.status, 3, cut.stderr);
  assert.match(cut.stderr, /ada: unreachable/);
  assert.match(cut.stderr, /bo: finished/);

  setLink("ada", "up");
  fleet.assertWhole(await fleet.run({ under }), 2);
  // One sitting each: the host went on while it was cut off.
  assert.equal(readAllRecords(fleet.out).length, 2);
  const names = (await reportOn(fleet.out)).hosts.map(({ name }) => name);
  assert.deepEqual(names.sort(), ["ada-host", "bo-host"]);
  assert.equal(runs.bo("stat -c %U /home/*/.cache/spectax-host"), "bo\n");
});
