// Does all the work on saves, away from the page's thread. `checker.js` is the other end.

import loadModule, { Checker } from "./savecheck_web.js";
import { pack } from "./viewer/pack.js";

const CRASH =
  "savecheck ran out of memory, or met a fault of its own. Your files are as they were. " +
  "Load the page again to go on";

const loading = loadModule().then(() => new Checker());
loading.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ isReady: false, failure: String(error) }),
);

addEventListener("message", async ({ data: { id, request, files } }) => {
  try {
    postMessage({ id, reply: answer(await loading, request, files) });
  } catch (thrown) {
    const isRefusal = typeof thrown === "string";
    if (!isRefusal) {
      console.error(thrown);
    }
    postMessage({ id, failure: isRefusal ? thrown : CRASH });
  }
});

function answer(checker, request, files) {
  const source = {
    read: (file, len) => {
      const start = files[file].slice(0, len);
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(start));
    },
  };
  const answered = checker.answer(JSON.stringify(request), source);
  const { json, downloadName, downloadBytes } = answered;
  answered.free();

  const reply = JSON.parse(new TextDecoder().decode(json));
  if (downloadName !== undefined) {
    const blob = new Blob([downloadBytes], { type: "application/octet-stream" });
    reply.download = { name: downloadName, blob };
  }
  return request.kind === "dump" ? pack(reply) : reply;
}
