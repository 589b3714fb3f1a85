// The page's end of the worker. `src/request.rs` lists the requests.

let worker;
let nextId = 0;
/** How to settle the promise of each request that has no reply yet, by its id. */
const waiting = new Map();

/** Resolves once the worker can take requests. */
export function startChecker() {
  // A worker that is loaded from a blob is bound by the page's Content-Security-Policy. One that is
  // loaded from its own address would have only what the server sends with it.
  const script = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
  const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  worker = new Worker(address, { type: "module" });
  return new Promise((resolve, reject) => {
    worker.addEventListener("error", () => reject(new Error("the worker did not load")));
    worker.addEventListener("message", ({ data }) => {
      if (data.id !== undefined) {
        settle(data);
      } else if (data.isReady) {
        resolve();
      } else {
        reject(new Error(data.failure));
      }
    });
  });
}

function settle({ id, reply, failure }) {
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (failure === undefined) {
    resolve(reply);
  } else {
    reject(new Error(failure));
  }
}

/** Resolves to the reply, or rejects with words for the player. Replies come in order. */
export function ask(request, files = []) {
  const id = nextId++;
  worker.postMessage({ id, request, files });
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
}

/** As `ask`, for a request about files. Each of `chosen` is a `file` with its `path`. */
export function askAbout(kind, chosen) {
  const listing = chosen.map(({ path, file }) => ({ path: path.toWellFormed(), len: file.size }));
  const files = chosen.map(({ file }) => file);
  return ask({ kind, listing }, files);
}
