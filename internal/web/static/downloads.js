// This module checks the key before a download starts, since a browser does not tell a page that one was refused.
import { request } from "./api.js";
import { h } from "./dom.js";
import { attempt } from "./notices.js";

document.addEventListener("click", (click) => {
  const link = click.target instanceof Element && click.target.closest("a[download][href^='/v1/']");
  if (!(link instanceof HTMLAnchorElement) || click.defaultPrevented) return;
  click.preventDefault();
  // This copy is outside the document, so a click on it does not come back here.
  const copy = h("a", { href: link.href, download: link.download });
  attempt("The download", async () => {
    await request("/v1/key");
    copy.click();
  });
});
