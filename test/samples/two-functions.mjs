// Two functions of about equal cost, of which only one chases pointers.

const nodes = Array.from({ length: 500 }, (_, value) => ({ next: null, value }));
nodes.forEach((node, n) => (node.next = nodes[(n * 201 + 1) % nodes.length]));

function chase(node, steps) {
  for (let i = 0; i < steps; i++) node = node.next;
  return node.value;
}

function multiply(x, steps) {
  for (let i = 0; i < steps; i++) x = Math.imul(x, x) ^ i;
  return x;
}

export const run = () => [chase(nodes[0], 100_000), multiply(3, 100_000)];
