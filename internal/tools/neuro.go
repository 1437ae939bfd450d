package tools

// neuro is the table of NeuroBrowser's tools.
var neuro []Tool
