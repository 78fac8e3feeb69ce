// What a script needs to use the page as a reader would, and to log what it shows.
const output = document.body.appendChild(document.createElement("pre"));
output.id = "log";
const all = selector => [...document.querySelectorAll(selector)];
const log = (title, ...words) => output.append(`${title}: ${words.join(" | ")}\n`);
const texts = selector => all(selector).map(node => node.textContent);
const names = () => texts("#kernels tbody a");
const press = label => all("button").findLast(button => button.textContent === label).click();
const search = words => {
  document.querySelector("input").value = words;
  document.querySelector("input").dispatchEvent(new Event("input"));
};
addEventListener("error", event => log("ERROR", event.message));
