pair_by: id
rules:
  - {name: an id keeps its run, column: run, equals: {baseline: run}}
