// Prints, as JSON, the median milliseconds that the module takes for each kind of request.
// `cargo xtask bench` runs it as: node time.js PAGE_FOLDER SOUND_SAVE DAMAGED_SAVE

import { readFileSync } from "node:fs";
import { join } from "node:path";

const RUNS = 7;

const [folder, sound, damaged] = process.argv.slice(2);
// Outside a package, Node.js would not take the file for a module.
const bindings = readFileSync(join(folder, "savecheck_web.js"), "base64");
const { initSync, Checker } = await import(`data:text/javascript;base64,${bindings}`);
initSync({ module: readFileSync(join(folder, "savecheck_web_bg.wasm")) });

// The module keeps what it has worked out, so each run opens the save anew, as a drop does.
function timeOnce(path, bytes, kind) {
  const checker = new Checker();
  const source = { read: (_file, len) => bytes.subarray(0, len) };
  const ask = (request) => checker.answer(JSON.stringify(request), source).free();
  const start = performance.now();
  ask({ kind: "add", listing: [{ path, len: bytes.length }] });
  ask({ kind, id: 0 });
  const milliseconds = performance.now() - start;
  checker.free();
  return milliseconds;
}

function median(path, kind) {
  const bytes = readFileSync(path);
  const times = Array.from({ length: RUNS }, () => timeOnce(path, bytes, kind));
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)];
}

console.log(
  JSON.stringify({
    verdict: median(sound, "verdict"),
    show: median(sound, "show"),
    dump: median(sound, "dump"),
    repair: median(damaged, "repair"),
  }),
);
