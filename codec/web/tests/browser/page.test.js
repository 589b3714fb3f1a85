// The page as a player uses it, held to the program.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import {
  assertSameBytes,
  assertText,
  download,
  drop,
  openPage,
  openTab,
  sample,
  savecheck,
  scratchPath,
  settle,
} from "./support.js";

const SOUND = sample("valid/rsav/v7-typical.rsav");

const headline = (page) => page.locator("#save h2");
const words = (text) => text.trim().split(/\s+/).join(" ");

function cutSave() {
  return scratchPath("2.rsav", fs.readFileSync(SOUND).subarray(0, 22_000));
}

test("a sound save is shown as the program shows it", async (t) => {
  const page = await openPage(t);
  await drop(page, SOUND);
  await assertText(headline(page), /is sound/);
  assert.equal(words(await page.locator(".listing").innerText()), words(savecheck("show", SOUND)));
});

test("a damaged save gets its advice, and the program's repair", async (t) => {
  const damaged = cutSave();
  const page = await openPage(t);
  await drop(page, damaged);
  await assertText(headline(page), /is damaged/);
  const advice = /help: (.*)/.exec(savecheck("check", damaged))[1].replaceAll("`", "");
  assert((await page.locator(".rule").innerText()).includes(advice));
  const link = await page.getByRole("link", { name: "reload/truncated" }).getAttribute("href");
  assert.equal(link, "../spec/rules.html#reloadtruncated");

  await assertText(await openTab(page, "Repair"), /inventory \(Items held\)/);
  const expected = scratchPath("2.rsav");
  savecheck("repair", damaged, expected);
  const repaired = await download(page);
  assert.equal(repaired.name, "2.rsav");
  assertSameBytes(repaired.bytes, expected);
});

test("a save that is added during a repair fills its gaps", async (t) => {
  const damaged = cutSave();
  const page = await openPage(t);
  await drop(page, damaged);
  await openTab(page, "Repair");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Add an older save" }).click();
  await (await chooser).setFiles(SOUND);
  await page.getByRole("combobox").waitFor();
  await settle(page);
  await assertText(page.getByRole("tabpanel"), /comes from the other save/);
  const expected = scratchPath("2.rsav");
  savecheck("repair", damaged, expected, "--from", SOUND);
  assertSameBytes((await download(page)).bytes, expected);
});

test("a slot's folder is one save, and converts as in the program", async (t) => {
  const slot = sample("valid/slot/every-lump");
  const page = await openPage(t);
  await drop(page, slot);
  await assertText(page.locator("#save .banner"), /every-lump · slot[^]*is sound/);
  await assertText(await openTab(page, "Convert"), /no place for this/);
  const expected = scratchPath("0.rsav");
  savecheck("convert", slot, expected, "--to", "rsav");
  assertSameBytes((await download(page)).bytes, expected);
});

test("a file that is no save, or is too large, gets a clear message", async (t) => {
  const page = await openPage(t);
  await drop(page, scratchPath("photo.rsav", Buffer.from("\x89PNG\r\n", "latin1")));
  await assertText(page.locator("#save"), /not a save[^]*found a PNG image/);
  assert.equal(await page.getByRole("tab").count(), 0);

  const huge = scratchPath("film.rsav", "");
  fs.truncateSync(huge, 5 * 2 ** 30);
  await drop(page, huge);
  await assertText(page.locator("#notices"), /film.rsav is too large: it has 5120 MiB/);
});

test("every sample gets the verdict that the program gives it", async (t) => {
  const folders = [sample("valid"), sample("invalid")];
  const reports = savecheck("check", ...folders, "--format", "json")
    .trim()
    .split("\n");
  const expected = reports.map(JSON.parse).map((report) => {
    return `${path.relative(sample(""), report.path)} ${report.status}`;
  });
  assert(expected.length > 300);

  const page = await openPage(t);
  await drop(page, ...folders);
  const found = await page.locator("#list label").evaluateAll((rows) => {
    return rows.map((row) => `${row.children[1].textContent} ${row.children[2].className}`);
  });
  assert.deepEqual(found.sort(), expected.sort());
});

test("the game adds its findings, until it is taken away", async (t) => {
  const page = await openPage(t);
  await drop(page, sample("invalid/rsav/game-updated.rsav"), sample("games/new.rpg"));
  await assertText(await openTab(page, "Findings"), /The rule game\/missing-/);
  await page.getByRole("button", { name: "Check without it" }).click();
  await settle(page);
  await assertText(headline(page), /is sound/);
});

test("two saves are compared", async (t) => {
  const page = await openPage(t);
  await drop(page, SOUND);
  await openTab(page, "Compare");
  await drop(page, sample("valid/rsav/v7-fresh.rsav"));
  await assertText(page.getByRole("tabpanel"), /state\/gold: 0 -> 54321/);
});

test("a TAG save is asked for, with the text that it would publish", async (t) => {
  const page = await openPage(t);
  await drop(page, scratchPath("game_save_1.dat", "4 hp\0\x00998 name\0Zoe\x001"));
  await page.getByRole("button", { name: "how to contribute" }).click();
  await settle(page);
  await assertText(page.getByRole("tabpanel"), /want most[^]*name = "Zoe"[^]*corpus add/);
  const { name, bytes } = await download(page);
  assert.equal(name, "game_save_1.dat.zip");
  assert(bytes.includes("name\0xxx\0") && !bytes.includes("Zoe"));
});

test("a repair is reached and downloaded by keyboard alone", async (t) => {
  const page = await openPage(t);
  const chooser = page.waitForEvent("filechooser");
  await page.locator("#app").waitFor();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await (await chooser).setFiles(cutSave());
  await page.locator("#save h2:focus").waitFor();

  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await settle(page);
  // Past the panel itself, and the button for an older save.
  for (let presses = 0; presses < 3; presses++) {
    await page.keyboard.press("Tab");
  }
  const started = page.waitForEvent("download");
  await page.keyboard.press("Enter");
  assert.equal((await started).suggestedFilename(), "2.rsav");
});

test("no tab is wider than a phone", async (t) => {
  const page = await openPage(t, { viewport: { width: 360, height: 740 } });
  await drop(page, cutSave(), SOUND);
  for (const name of await page.getByRole("tab").allInnerTexts()) {
    await openTab(page, name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
});
