package main

func assemblyScript(*model) (path string, text []byte) { return "", nil }
