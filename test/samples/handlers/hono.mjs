// A small JSON API with a middleware, as a worker exports it.

import { Hono } from "hono";

const users = Array.from({ length: 50 }, (_, id) => ({ id, name: `user-${id}`, team: id % 10 }));

const app = new Hono();
app.use(async (context, next) => {
  await next();
  context.header("x-served-by", "example");
});
app.get("/", (context) => context.text("Hello"));
app.get("/users/:id", (context) => context.json(users[Number(context.req.param("id"))]));
app.get("/users", (context) =>
  context.json(users.filter(({ team }) => team === Number(context.req.query("team")))),
);

export default app;
