# Records of version 1 give a d8's SHA-256 and not its recipe. These are the recipes of those that are
# known, so that they join trends. Any other d8 of that version joins only its own bytes.

- recipe: &released
    v8: 15.8.62.23
    patches: 90c2a08027241946417c5003ce4cdf496e43411f571e861d5b45e6f4535b561b
    gnArguments: 10bf00e63535374ef50985a75c815495d2c75619a99d0aee68d152f1a648fb49
  hash: dc02a12b42b676a84f92866847df1b94ec6d9b351c322e90e750e0ecb0f137ef
  evidence: >-
    Commit e09990e builds these bytes with Debian 12's clang 22.1.8, in root's usual cache folder, on
    Skylake Server and on Zen 3, 4 and 5.

- recipe: *released
  hash: 3355ce4bb58a446d5475d699a7558a8e4b9707e3a99c8e84fe8d6df950f69a65
  evidence: >-
    It was measured a day after commit 1190f1f, the last change to the patches and GN arguments before
    e09990e. Why its bytes differ is not established: that build was not reproducible.

- recipe:
    v8: 15.8.62.23
    patches: 90c2a08027241946417c5003ce4cdf496e43411f571e861d5b45e6f4535b561b
    gnArguments: 1d4b985fc3f97e96e5b52a939b32dd8b51079dfdf8b224fd3633ba32a3510ace
  hash: f7b0ee51b443696b01a136b41efb904b377f30e54e9a800e2dbebb7d4c07ba19
  evidence: >-
    The no-sandbox build that the sandbox study compared with the d8 above. A study takes that build
    only from the same checkout.
