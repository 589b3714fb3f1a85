// Lists the files that the user has dropped or chosen, each with its path. None is read here.

/** More than any folder of saves has. It stops a search of a whole disk. */
const MOST_FILES = 20_000;

function requireFew(count) {
  if (count > MOST_FILES) {
    const most = MOST_FILES.toLocaleString("en");
    throw new Error(`that folder has more than ${most} files. Choose the one that has the saves`);
  }
}

/** The files of an `<input>`, which is emptied so that the same ones can be chosen again. */
export async function listChosen(input) {
  const files = [...input.files];
  input.value = "";
  requireFew(files.length);
  return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** The files of a drop, with all that its folders hold. */
export async function listDropped(transfer) {
  // The items are gone once the event is over, so they are taken before anything is awaited.
  const items = [...transfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const listed = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) {
      await listFolder(entry, entry.name, listed);
    } else if (file) {
      listed.push({ path: file.name, file });
    }
  }
  return listed;
}

async function listFolder(folder, folderPath, listed) {
  for await (const entry of entriesOf(folder)) {
    const path = `${folderPath}/${entry.name}`;
    if (entry.isDirectory) {
      await listFolder(entry, path, listed);
    } else {
      const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
      listed.push({ path, file });
      requireFew(listed.length);
    }
  }
}

/** A reader gives a folder's entries in batches, and then an empty one. */
async function* entriesOf(folder) {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) {
      return;
    }
    yield* batch;
  }
}
