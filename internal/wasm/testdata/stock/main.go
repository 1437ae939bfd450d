// Command stock is a plugin as a stock Extism kit would make it: Extism's
// imports, plain JSON, and nothing of ours.
package main

import "encoding/json"

//go:wasmimport extism:host/env input_length
func inputLength() uint64

//go:wasmimport extism:host/env input_load_u8
func inputByte(at uint64) uint32

//go:wasmimport extism:host/env alloc
func alloc(size uint64) uint64

//go:wasmimport extism:host/env store_u8
func storeByte(at uint64, b uint32)

//go:wasmimport extism:host/env output_set
func setOutput(at, size uint64)

//go:wasmimport extism:host/env error_set
func setError(at uint64)

//go:wasmimport extism:host/env log_warn
func logWarning(at uint64)

//go:wasmimport extism:host/env http_request
func httpRequest(request, body uint64) uint64

func store(text string) uint64 {
	at := alloc(uint64(len(text)))
	for i := range len(text) {
		storeByte(at+uint64(i), uint32(text[i]))
	}
	return at
}

func output(text string) int32 {
	setOutput(store(text), uint64(len(text)))
	return 0
}

//go:wasmexport harness_manifest
func manifest() int32 {
	return output(`{"contract":1,"strategies":[{"role":"judge","name":"stock"}]}`)
}

// judge does what its goal says, and otherwise gives the page as its reason.
//
//go:wasmexport harness_judge
func judge() int32 {
	input := make([]byte, inputLength())
	for i := range input {
		input[i] = byte(inputByte(uint64(i)))
	}
	var req struct {
		Goal, URL string
		Page      json.RawMessage
	}
	if err := json.Unmarshal(input, &req); err != nil {
		panic(err)
	}
	switch req.Goal {
	case "fetch":
		httpRequest(store(`{"url":"`+req.URL+`"}`), 0)
	case "hoard":
		for alloc(1<<20) != 0 {
		}
		return 1
	case "fail":
		setError(store("out of ideas"))
		return 1
	case "log":
		logWarning(store("a word for the log"))
	case "loop":
		for {
			inputLength()
		}
	}
	reply, _ := json.Marshal(map[string]string{"reason": string(req.Page)})
	return output(string(reply))
}

func main() {}
