rules:
  - {name: status is known, column: status, one_of: [200, 404, 500]}
  - {name: latency is plausible, column: latency_ms, min: 0, max: 100000}
  - {name: route is in the API, column: route, matches: '^/api/'}
