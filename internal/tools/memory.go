package tools

// memory is the table of the tools that either set has while memory is on.
var memory []Tool
