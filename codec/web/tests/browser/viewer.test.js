// The viewer, on the page and in the file of `dump --html`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { assertText, drop, openPage, openTab, sample, savecheck, scratchPath } from "./support.js";

function openDump(t, save) {
  const dump = scratchPath("dump.html");
  savecheck("dump", save, "--html", dump);
  return openPage(t, { address: pathToFileURL(dump).href });
}

async function find(page, text) {
  await page.getByRole("searchbox").fill(text);
  await page.keyboard.press("Enter");
}

test("a node's bytes are told apart", async (t) => {
  const page = await openDump(t, sample("valid/rsav/v7-typical.rsav"));
  await find(page, "gold = ");
  await assertText(page.locator(".detail"), /state\/gold = 54321/);
  const bytesOf = (kind) => page.locator(`.digits .picked.segment-${kind}`).allInnerTexts();
  assert.deepEqual(await bytesOf("size"), ["07", "00", "00", "00"]);
  assert.equal((await bytesOf("name")).length, 1);
  assert.deepEqual(await bytesOf("type"), ["03"]);
  assert.deepEqual(await bytesOf("value"), ["31", "d4", "00", "00"]);
});

test("the name table is one row, which the keyboard unfolds", async (t) => {
  const page = await openDump(t, sample("valid/rsav/v7-typical.rsav"));
  await page.getByRole("tree").press("End");
  await assertText(page.getByRole("treeitem", { selected: true, expanded: false }), /name table/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await assertText(page.locator(".detail"), /name table\/name count/);
});

test("a TAG save's map has labels, and its findings have advice", async (t) => {
  const page = await openDump(t, sample("invalid/tag/len-minus1.dat"));
  await assertText(page.locator(".map .legend"), /chest 20 coins/);
  await assertText(page.locator(".findings"), /What to do: savecheck repair corrects/);
});

test("a finding leads to its bytes, in its own lump", async (t) => {
  const page = await openPage(t);
  await drop(page, sample("invalid/slot/bad-lump"));
  const place = page.locator(".rule button").first();
  const [lump] = (await place.innerText()).split(",");
  await place.click();
  await page.locator(".fields:focus").waitFor();
  assert.equal(await page.getByRole("combobox").inputValue(), lump);
  await assertText(page.locator(".detail"), /What to do/);
});

test("of a 4 MB save, only what is in view is drawn", async (t) => {
  const entries = Array.from({ length: 250_000 }, (_, index) => {
    const key = `coin${index}`;
    return `${key.length + 1} ${key}\0\x001`;
  });
  const bytes = entries.join("");
  assert(bytes.length > 3_800_000);
  const page = await openPage(t);
  await drop(page, scratchPath("game_save_1.dat", bytes));
  await openTab(page, "Bytes");
  await page.getByRole("treeitem").first().waitFor();
  assert((await page.locator("*").count()) < 5000);
  await page.getByRole("application").press("End");
  await assertText(page.getByRole("treeitem", { selected: true }), /coin249999/);
  assert.equal(
    await page.locator(".digits .cursor").getAttribute("data-offset"),
    `${bytes.length - 1}`,
  );
});
