sites: >-
  news.test, shop.test, *.site0.test, *.site1.test, *.site2.test,
  site0.test, site1.test, site2.test, site3.test, site4.test, site5.test, site6.test,
  site7.test, site8.test, site9.test, site10.test, site11.test, site12.test, site13.test,
  site14.test, site15.test, site16.test, site17.test, site18.test, site19.test, site20.test,
  site21.test, site22.test, site23.test, site24.test, site25.test, site26.test, site27.test,
  site28.test, site29.test, site30.test, site31.test
pages:
  # With no frames, it pays only for arriving from another site.
  plain: http://news.test/article.html
  article: http://news.test/article.html?ads=6
  sites-1: { url: "http://news.test/sites.html?count=1", sites: 1 }
  sites-4: { url: "http://news.test/sites.html?count=4", sites: 4 }
  sites-16: { url: "http://news.test/sites.html?count=16", sites: 16 }
  sites-32: { url: "http://news.test/sites.html?count=32", sites: 32 }
  nested: http://news.test/nested.html?depth=6
  messages: http://news.test/messages.html
  navigation: http://site5.test/navigation.html?left=5
  application: http://shop.test/application.html
usual: [plain, article, sites-16, application]
