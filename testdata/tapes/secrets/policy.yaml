metrics:
  score: {better: higher, too_few: pass}
rules:
  - {name: address, column: text, not_matches: '\w@\w', severity: warn}
