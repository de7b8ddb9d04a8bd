summary: Page loads in a browser, of our own pages or of a folder of yours
engines: [chromium, firefox]
hasPages: true
secondsPerTest: { paired: 4 }
