// Starts the page, or says why it cannot start. This is no module, since a browser loads none from
// a file, and it would then say nothing.

function reveal(id) {
  document.getElementById(id).hidden = false;
}

// This is the newest thing that the page needs of a browser.
const isRecentBrowser = CSS.supports("color", "light-dark(black, white)");

if (location.protocol === "file:") {
  reveal("not-served");
} else if (!isRecentBrowser) {
  reveal("not-started");
} else {
  import("./app.js")
    .then((app) => app.start())
    .catch((error) => {
      console.error(error);
      document.getElementById("app").hidden = true;
      reveal("not-started");
    });
}
