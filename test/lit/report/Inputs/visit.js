log("worst first", ...names());
log("first row", ...texts("#kernels tbody tr:first-child td"));
press("VGPR spills");
log("by spills", ...names());
press("VGPR spills");
log("reversed", ...names());

search("gfx942 PERSIST");
log("filtered", ...names());
search("");
press("2 with spills");
log("with spills", ...names());
press("4 in all");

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
