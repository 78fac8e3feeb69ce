// Uses the page as a reader would, and logs what it shows.
{
  const output = document.body.appendChild(document.createElement("pre"));
  output.id = "log";
  const all = selector => [...document.querySelectorAll(selector)];
  const log = (title, ...words) => output.append(`${title}: ${words.join(" | ")}\n`);
  const texts = selector => all(selector).map(node => node.textContent);
  const names = () => texts("#kernels tbody tr:not([hidden]) a");
  const press = label => all("button").findLast(button => button.textContent === label).click();
  addEventListener("error", event => log("ERROR", event.message));

  log("worst first", ...names());
  log("first row", ...texts("#kernels tbody tr:first-child td"));
  press("VGPR spills");
  log("by spills", ...names());
  press("VGPR spills");
  log("reversed", ...names());

  const filter = document.querySelector("input");
  filter.value = "PERSIST";
  filter.dispatchEvent(new Event("input"));
  log("filtered", ...names());

  const choose = part => {
    all("#kernels tbody tr").find(row => row.textContent.startsWith(part)).click();
    dispatchEvent(new Event("hashchange"));
    log("chosen", ...texts("h2"));
  };
  choose("persistent");
  const height = stage => document.querySelector(`path.${stage}`).getBBox().height;
  log("before is higher", height("before") > height("after"));
  log("labels", ...texts("svg text"));
  log("loops", ...texts("svg .loop title"));
  log("legend", ...texts(".key"));
  document.querySelector(".note a").click();
  log("linked", ...texts(".shown > *"));
  press("SGPRs");
  log("legend", ...texts(".key"));

  choose("</");
  log("source", ...texts(".listing .code"));
  log("note", ...texts(".listing .note"));
  log("injected", all("img, b").length);

  choose("ten");
  log("folded", ...texts("summary"));
  log("fetched", performance.getEntriesByType("resource").length);
}
