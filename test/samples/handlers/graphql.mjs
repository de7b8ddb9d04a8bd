// Parses, validates and executes one GraphQL query.

import { buildSchema, graphql } from "graphql";

const schema = buildSchema(`
  type Book { title: String!, year: Int! }
  type Author { name: String!, books: [Book!]! }
  type Query { authors(first: Int!): [Author!]! }
`);

const authors = Array.from({ length: 20 }, (_, id) => ({
  name: `Author ${id}`,
  books: Array.from({ length: 3 }, (_, n) => ({ title: `Book ${n}`, year: 1950 + id + n })),
}));

const rootValue = { authors: ({ first }) => authors.slice(0, first) };
const source = "query Shelf($first: Int!) { authors(first: $first) { name books { title year } } }";

export async function run() {
  const { data, errors } = await graphql({
    schema,
    source,
    rootValue,
    variableValues: { first: 5 },
  });
  if (errors) throw errors[0];
  return JSON.stringify(data);
}
