log("rows", names().length);
const table = document.querySelector(".scroller");
table.scrollTop = table.scrollHeight;
table.dispatchEvent(new Event("scroll"));
log("scrolled", names().length);
search("999 tile<");
log("found", ...names());

log("leading", ...texts(".leading .topic"));
log("rest", ...texts("#detail > .note .topic"));
all(".leading a").at(-1).click();
log("linked", ...texts(".shown > *"));
