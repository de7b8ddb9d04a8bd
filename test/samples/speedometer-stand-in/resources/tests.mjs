// Has the shape of Speedometer's list, with steps whose times are known.

export const Suites = [
  { name: "TodoMVC-Vue", tests: [{ ms: 30 }, { ms: 10 }] },
  { name: "TodoMVC-jQuery", tests: [{ ms: 50 }] },
  { name: "Editor-TipTap", tests: [{ error: "a step went wrong" }] },
];
