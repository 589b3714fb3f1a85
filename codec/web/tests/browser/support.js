// A served page in headless Chromium, and the program to compare it with.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const BUILD = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];
/** Only so that a test which would wait for ever ends. */
const PATIENCE_MS = 120_000;

let browser;
let site;
let scratch;

before(async () => {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), "savecheck-page-"));
  site = await serve(sirv(path.join(BUILD, "web"), { dev: true }));
  browser = await chromium.launch({
    executablePath: findChromium(),
    // Chromium cannot start its sandbox as root.
    chromiumSandbox: process.getuid?.() !== 0,
  });
});

after(async () => {
  await browser?.close();
  site?.close();
  fs.rmSync(scratch, { recursive: true });
});

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const places = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = process.env.CHROMIUM || places.find((place) => fs.existsSync(place));
  assert(found, "install Chromium, or name it in CHROMIUM");
  return found;
}

/** Starts a server on this machine, and gives its `origin` and a way to `close` it. */
export async function serve(respond) {
  const server = http.createServer(respond).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

export function sample(name) {
  return path.join(ROOT, "corpus", name);
}

/** A path in a new folder. With `bytes`, the file is written. */
export function scratchPath(name, bytes) {
  const file = path.join(fs.mkdtempSync(path.join(scratch, "case-")), name);
  if (bytes !== undefined) {
    fs.writeFileSync(file, bytes);
  }
  return file;
}

/** Runs the program, and gives what it prints. It may find a fault in a save, but must not fail. */
export function savecheck(...words) {
  const ran = spawnSync(path.join(BUILD, "debug/savecheck"), words, { maxBuffer: Infinity });
  assert([0, 1].includes(ran.status), String(ran.error ?? ran.stderr));
  return ran.stdout.toString();
}

/**
 * Opens the page, or another address, for one test. The test then also fails if a script throws,
 * or if anything is asked of another origin or sent to this one.
 */
export async function openPage(test, { address = `${site.origin}/`, ...options } = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  const origin = address.startsWith("file:") ? "file:" : `${new URL(address).origin}/`;
  context.on("request", (request) => {
    const isOwn = request
      .url()
      .replace(/^blob:/, "")
      .startsWith(origin);
    if (!isOwn || request.method() !== "GET" || request.url().includes("?")) {
      faults.push(`${request.method()} ${request.url()}`);
    }
  });
  context.on("weberror", (error) => faults.push(error.error().stack));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

/** Drops files and folders on the page as the system does, and waits for the result. */
export async function drop(page, ...files) {
  await page.locator("#app").waitFor();
  await page.evaluate(() => {
    window.dropped = new Promise((resolve) => addEventListener("drop", () => resolve()));
  });
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data });
  }
  await page.evaluate(() => window.dropped);
  await settle(page);
}

/** Waits until the page has all that it has asked of its worker. */
export function settle(page) {
  return page.waitForFunction(() => {
    const isChecking = document.getElementById("progress").hasChildNodes();
    return !isChecking && !document.querySelector("[aria-busy=true]");
  });
}

/** Opens a tab, and gives its panel. */
export async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await settle(page);
  return page.getByRole("tabpanel");
}

/** Presses the open panel's download button, and gives the file's `name`, `path` and `bytes`. */
export async function download(page) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const file = await started;
  const saved = scratchPath(file.suggestedFilename());
  await file.saveAs(saved);
  return { name: file.suggestedFilename(), path: saved, bytes: fs.readFileSync(saved) };
}

export async function assertText(locator, pattern) {
  const text = await locator.innerText();
  assert(pattern.test(text), `expected ${pattern}, found: ${text.slice(0, 600)}`);
}

export function assertSameBytes(found, expectedPath) {
  assert(found.equals(fs.readFileSync(expectedPath)), `the bytes differ from ${expectedPath}`);
}
