version: 1
summary: Site isolation on every page, cold and warm, and its cost against the number of sites
engine: chromium
suite: pageload:all
mitigations: [site-isolation]
blocks: 10
