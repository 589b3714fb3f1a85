// What the page must not do, and what it says where it cannot run.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import sirv from "sirv";

import {
  BUILD,
  assertText,
  drop,
  openPage,
  openTab,
  savecheck,
  scratchPath,
  serve,
} from "./support.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";

/** A TAG save with markup in its name, and in a key and a string that a finding is about. */
function saveWithMarkup() {
  const entry = `${2 * MARKUP.length + 2} ${MARKUP}\0${MARKUP}!\x001`;
  return scratchPath("<img src=x>.dat", `4 hp\0\x0099${entry}${entry}`);
}

test("text from a save stays text in every tab", async (t) => {
  const page = await openPage(t);
  await drop(page, saveWithMarkup(), scratchPath("game_save_1.dat", "4 hp\0\x0099"));
  for (const name of ["Findings", "Contents", "Repair", "Compare", "Bytes", "Contribute"]) {
    await assertText(await openTab(page, name), /<img src=x/);
  }
  assert.equal(await page.locator("img").count(), 0);
});

test("text from a save stays text in a dump", async (t) => {
  const dump = scratchPath("dump.html");
  savecheck("dump", saveWithMarkup(), "--html", dump);
  const page = await openPage(t, { address: pathToFileURL(dump).href });
  await assertText(page.getByRole("tree"), /<img src=x/);
  assert.equal(await page.locator("img").count(), 0);
});

test("neither the page nor its worker can reach another origin", async (t) => {
  let requests = 0;
  const elsewhere = await serve((_, response) => {
    requests += 1;
    response.setHeader("Access-Control-Allow-Origin", "*").end();
  });
  t.after(elsewhere.close);
  const page = await openPage(t);
  await drop(page, saveWithMarkup());
  const reach = (origin) =>
    fetch(origin).then(
      () => "reached",
      () => "refused",
    );
  assert.equal(await page.evaluate(reach, elsewhere.origin), "refused");
  assert.equal(await page.workers()[0].evaluate(reach, elsewhere.origin), "refused");
  assert.equal(requests, 0);
});

test("the page says what to do when it is opened as a file", async (t) => {
  const address = pathToFileURL(path.join(BUILD, "web/index.html")).href;
  const page = await openPage(t, { address });
  await assertText(page.getByRole("alert"), /opened as a file[^]*http\.server/);
});

test("the page works from any folder, and says so if a file of it is missing", async (t) => {
  const copy = scratchPath("some folder");
  fs.cpSync(path.join(BUILD, "web"), copy, { recursive: true });
  const site = await serve(sirv(path.dirname(copy), { dev: true }));
  t.after(site.close);
  const page = await openPage(t, { address: `${site.origin}/some%20folder/` });
  await drop(page, saveWithMarkup());
  await assertText(page.locator("#save h2"), /suspect/);

  fs.rmSync(path.join(copy, "savecheck_web_bg.wasm"));
  await page.reload();
  await page.getByRole("heading", { name: "could not start" }).waitFor();
});
