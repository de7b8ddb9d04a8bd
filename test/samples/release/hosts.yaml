defaults: { folder: spectax-host }
hosts:
  - { ssh: me@alpha, label: The old one, microarchitecture: Zen 3, year: 2020 }
  - { ssh: closed, constraint: icelake, sbatch: [--partition=long] }
