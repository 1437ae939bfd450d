package main

func rust(*model) (path string, text []byte) { return "", nil }
