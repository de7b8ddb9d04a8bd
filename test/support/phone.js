import { execFileSync } from "node:child_process";
import { parseHTML } from "linkedom";
import { scratchFile, scratchFolder } from "./cli.js";

export const faultless = { loaded: 0, fits: true, cut: [], crowded: [], deadLinks: 0 };

/** What is wrong with a report in a real Chromium, at a phone's width. */
export async function onPhone(page) {
  return (await inWindow(page, 360)).always;
}

export async function inWindow(page, width) {
  const probe = `<meta charset="utf-8"><iframe width="${width}" height="800"></iframe><script>
    const frame = document.querySelector("iframe");
    frame.onload = () => {
      const { document: inner, performance } = frame.contentWindow;
      const firstScreen = inner.querySelector("figure")?.getBoundingClientRect().bottom;
      const height = inner.documentElement.scrollHeight;
      for (const details of inner.querySelectorAll("details")) details.open = true;
      const cut = [...inner.querySelectorAll("svg text")].filter((text) => {
        const [a, b] = [text, text.ownerSVGElement].map((each) => each.getBoundingClientRect());
        return a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;
      });
      const crowded = [...inner.querySelectorAll('[aria-label="x-axis tick label"] text + text')].filter((text) => {
        const [a, b] = [text.previousSibling, text].map((each) => each.getBoundingClientRect());
        return text.textContent.endsWith("%") && a.right + 2 > b.left;
      });
      const clipped = [...inner.querySelectorAll("table")].filter(
        ({ parentNode }) => parentNode.scrollWidth > parentNode.clientWidth,
      );
      const links = [...inner.querySelectorAll('a[href^="#"]')];
      const always = {
        figures: inner.querySelectorAll("svg").length,
        loaded: performance.getEntriesByType("resource").length + inner.querySelectorAll("script, link, [src], [href]").length - links.length,
        fits: inner.documentElement.scrollWidth <= ${width},
        cut: cut.map((text) => text.textContent),
        crowded: crowded.map((text) => text.textContent),
        deadLinks: links.filter((link) => !inner.querySelector(link.getAttribute("href"))).length,
      };
      document.body.textContent = JSON.stringify({ always, firstScreen, height, clipped: clipped.map((table) => table.rows[0].textContent) });
    };
    frame.srcdoc = ${JSON.stringify(page).replaceAll("<", "\\u003c")};
  </script>`;
  const args = [
    "--headless",
    "--no-sandbox",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    `--user-data-dir=${scratchFolder()}`,
    "--virtual-time-budget=5000",
    "--dump-dom",
    scratchFile("probe.html", probe),
  ];
  const dom = execFileSync("chromium", args, { encoding: "utf8", stdio: "pipe", timeout: 120_000 });
  return JSON.parse(parseHTML(dom).document.body.textContent);
}
