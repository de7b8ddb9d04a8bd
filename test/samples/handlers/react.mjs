// Renders a shop's page of twenty products to HTML.

import { createElement as h } from "react";
import { renderToString } from "react-dom/server";

const products = Array.from({ length: 20 }, (_, id) => ({
  id,
  name: `Product ${id}`,
  price: 5 + ((id * 37) % 90),
  tags: ["new", "sale", "local"].slice(0, id % 4),
}));

const Tag = ({ name }) => h("span", { className: `tag ${name}` }, name);

const Product = ({ id, name, price, tags }) =>
  h(
    "li",
    { className: "product", style: { order: id } },
    h("a", { href: `/products/${id}` }, name),
    h("b", null, `£${price}`),
    tags.map((tag) => h(Tag, { key: tag, name: tag })),
  );

const Page = () =>
  h(
    "main",
    null,
    h("h1", null, "Fruit & vegetables"),
    h(
      "ul",
      null,
      products.map((product) => h(Product, { key: product.id, ...product })),
    ),
  );

export const run = () => renderToString(h(Page));
