// Starts the page, or says why it cannot start. This is no module, since a browser loads none from
// a file, and it would then say nothing.

function reveal(id) {
  document.getElementById(id).hidden = false;
}

if (location.protocol === "file:") {
  reveal("not-served");
} else {
  import("./app.js")
    .then((app) => app.start())
    .catch((error) => {
      console.error(error);
      document.getElementById("app").hidden = true;
      reveal("not-started");
    });
}
