// A catalogue in React, which is searched and sorted, with a payment frame from another site.

import { readyAfter, words } from "./common.js";

const { createElement: h } = Reflect.get(window, "React");
const { createRoot, flushSync } = Reflect.get(window, "ReactDOM");

const products = Array.from({ length: 600 }, (_, id) => {
  return { id, name: words(id, 3), price: (id * 7919) % 1000 };
});

/** @param {(typeof products)[number]} product */
const Row = ({ id, name, price }) =>
  h("tr", null, h("td", null, id), h("td", null, name), h("td", null, price.toFixed(2)));

/** @param {{ search: string, order: number }} view */
function Catalogue({ search, order }) {
  const rows = products
    .filter(({ name }) => name.includes(search))
    .sort((a, b) => order * (a.price - b.price))
    .map((product) => h(Row, { key: product.id, ...product }));
  return h(
    "div",
    null,
    h("h1", null, `${rows.length} products`),
    h("iframe", { src: "http://site0.test/frame.html" }),
    h("table", null, h("tbody", null, rows)),
  );
}

async function browse() {
  const root = createRoot(document.querySelector("main"));
  for (const [n, search] of ["", "k", "ka", "kalo", "ka", ""].entries()) {
    flushSync(() => root.render(h(Catalogue, { search, order: n % 2 ? -1 : 1 })));
    await new Promise((resolve) => setTimeout(resolve));
  }
  const shown = document.querySelectorAll("tr").length;
  if (shown !== products.length) throw new Error(`it shows ${shown} products`);
}

readyAfter(browse());
