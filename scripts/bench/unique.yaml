rules:
  - {name: ids are unique, column: id, unique: true}
