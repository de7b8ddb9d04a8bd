summary: Page loads in a browser, of our own pages, or of your folder or recording
engines: [chromium, firefox]
hasPages: true
secondsPerTest: { paired: 4 }
