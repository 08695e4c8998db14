package store

// Statements are those of the folder sql, by name.
var Statements = statements
