package guest

import (
	"encoding/binary"
	"errors"
	"syscall"
	"unsafe"

	"github.com/wasmharness/harness/sdk"
)

//go:wasmexport harness_manifest
func exportManifest() int32 { return respond(manifest()) }

//go:wasmexport harness_settle
func exportSettle() int32 { return call(sdk.Settle, new(sdk.SettleRequest)) }

//go:wasmexport harness_inject
func exportInject() int32 { return call(sdk.Inject, new(sdk.InjectRequest)) }

//go:wasmexport harness_distill
func exportDistill() int32 { return call(sdk.Distill, new(sdk.DistillRequest)) }

//go:wasmexport harness_plan
func exportPlan() int32 { return call(sdk.Plan, new(sdk.PlanRequest)) }

//go:wasmexport harness_verify
func exportVerify() int32 { return call(sdk.Verify, new(sdk.VerifyRequest)) }

//go:wasmexport harness_judge
func exportJudge() int32 { return call(sdk.Judge, new(sdk.JudgeRequest)) }

func call(role sdk.Role, req request) int32 {
	collect()
	frame, err := readInput()
	served += len(frame)
	if err != nil {
		return respond(nil, err)
	}
	return respond(serve(role, req, frame))
}

// readInput reads a frame, which the host precedes with its length.
func readInput() (string, error) {
	var size [4]byte
	if err := readFull(size[:]); err != nil {
		return "", err
	}
	frame := make([]byte, binary.LittleEndian.Uint32(size[:]))
	err := readFull(frame)
	return unsafe.String(unsafe.SliceData(frame), len(frame)), err
}

func readFull(buf []byte) error {
	for len(buf) > 0 {
		n, err := syscall.Read(syscall.Stdin, buf)
		if n <= 0 {
			return errors.Join(errors.New("the request is cut short"), err)
		}
		buf = buf[n:]
	}
	return nil
}

func respond(reply []byte, err error) int32 {
	if err == nil {
		_, err = syscall.Write(syscall.Stdout, reply)
	}
	if err != nil {
		println(err.Error())
		return 1
	}
	return 0
}
