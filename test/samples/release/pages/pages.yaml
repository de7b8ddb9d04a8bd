sites: [news.test, "*.ads.test"]
pages:
  home: { url: "http://news.test/index.html", sites: 1 }
usual: [home, home-warm]
