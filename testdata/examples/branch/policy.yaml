slices:
  - {where: {benchmark: Parse-4}, fail: 30%, warn: 25%}
