# Every kind of key, once.
version: 1
alpha: 0.01
slice_by: [region, [region, device]]
overall: false
pair_by: [suite, id]
cluster_by: run
fail: 4%
unsure: warn
shape: fail
stale: warn
redact: ['sk-\w+']

x-timing: &timing
  better: lower
  fail: 5%
  warn: 2%

slices:
  - {where: {region: eu}, fail: 7%, warn: 3%}
  - {where: {region: "test-*"}, ignore: true}

metrics:
  latency_ms:
    <<: *timing
    fail: 6%
    slices:
      - {where: {region: [eu, us]}, fail: 10%}
      - {where: {region: eu, device: phone}, fail: 0}
  latency_p99: {column: latency_ms, stat: p99.9, fail: [20%, 5, 3 ms], max: 800ms}
  passed: {better: higher, fail: 2pp, min: 95%}
  f1: {score: f1, label: truth, prediction: predicted, positive: spam, cutoff: 70%}
  approved: {max_gap: {by: group, limit: 5pp}}
  memory:

rules:
  - {name: status is known, column: status, one_of: [ok, retry]}
  - {column: confidence, type: number, min: 0, max: 1, mostly: 95%, severity: warn}
  - {column: feature, equals: {baseline: feature}, within: 1e-9, where: {region: eu}}
rename: {europe: eu}
