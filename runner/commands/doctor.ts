import { engineKinds } from "../engines/index.js";
import { labelOf } from "../report/phrases.js";
import { type WordedHazard, lineOf } from "../report/warnings.js";
import { type Examined, examineHost } from "../run/examine.js";
import { hazardNames } from "../system/hazard.js";
import { alignColumns } from "../system/text.js";

function describeEngine({ name, version, problem, mitigations }: Examined): string {
  if (problem) return `${name} cannot be used: ${problem}`;
  if (version === null) return `${name} ${engineKinds[name]?.whenAbsent}`;
  const rows = mitigations.map((each) => [
    "",
    each.name,
    each.obstacle ? `no: ${each.obstacle}` : "yes",
  ]);
  return `What ${name} ${version} can toggle here\n${alignColumns(rows)}`;
}

function describeHazards(hazards: WordedHazard[]): string {
  const clear = hazardNames.filter((name) => !hazards.some((h) => h.name === name));
  const lines = [...hazards.map(lineOf), `Checked, and fine: ${clear.join(", ")}`];
  return ["What would spoil a measurement", ...lines].join("\n- ");
}

export async function doctor(options: {
  engine?: string;
  hosts?: string;
  json?: boolean;
}): Promise<void> {
  const { engine, hosts, json } = options;
  const engines = engine ? [engine] : Object.keys(engineKinds);
  if (hosts !== undefined)
    return (await import("./doctor-of-hosts.js")).doctorOfHosts(hosts, engines, json);
  const examination = await examineHost(engines);
  if (json) return console.log(JSON.stringify(examination, null, 2));
  const { host, engines: found, hazards } = examination;
  console.log([labelOf(host), ...found.map(describeEngine), describeHazards(hazards)].join("\n\n"));
}
