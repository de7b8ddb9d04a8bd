summary: Speedometer 3.1, cloned on first use
source:
  git: https://github.com/WebKit/Speedometer.git
  commit: 1386415be8fef2f6b6bbdbe1828872471c5d802a
engines: [chromium, firefox]
hasSteps: true
common: [resources/benchmark-runner.mjs, resources/tests.mjs]
secondsPerTest: { paired: 2, official: 10 }
pairedNote: >-
  The paired figure is of Speedometer's own step times, in one pass of a browser that is new for each block.

# Those that it runs by default.
tests:
  TodoMVC-JavaScript-ES5: { subtests: {} }
  TodoMVC-JavaScript-ES6-Webpack-Complex-DOM: { subtests: {} }
  TodoMVC-WebComponents: { subtests: {} }
  TodoMVC-React-Complex-DOM: { subtests: {} }
  TodoMVC-React-Redux: { subtests: {} }
  TodoMVC-Backbone: { subtests: {} }
  TodoMVC-Angular-Complex-DOM: { subtests: {} }
  TodoMVC-Vue: { subtests: {} }
  TodoMVC-jQuery: { subtests: {} }
  TodoMVC-Preact-Complex-DOM: { subtests: {} }
  TodoMVC-Svelte-Complex-DOM: { subtests: {} }
  TodoMVC-Lit-Complex-DOM: { subtests: {} }
  NewsSite-Next: { subtests: {} }
  NewsSite-Nuxt: { subtests: {} }
  Editor-CodeMirror: { subtests: {} }
  Editor-TipTap: { subtests: {} }
  Charts-observable-plot: { subtests: {} }
  Charts-chartjs: { subtests: {} }
  React-Stockcharts-SVG: { subtests: {} }
  Perf-Dashboard: { subtests: {} }
