package host

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestApprovalsAreFewAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all approvals
		var ids []string
		for i := range 65 {
			a, err := all.add(Approval{binding: [32]byte{byte(i)}})
			if (err == nil) != (i < 64) || err == nil && all.resolve(a.ID, true) != nil {
				t.Fatalf("approval %d: %v", i+1, err)
			}
			ids = append(ids, a.ID)
		}
		time.Sleep(5*time.Minute - time.Second)
		if _, failure := all.take(ids[0]); failure != nil {
			t.Errorf("in time: %v", failure)
		}
		time.Sleep(time.Second)
		if _, failure := all.take(ids[1]); failure == nil || len(all.pending) > 0 {
			t.Errorf("after five minutes: %v, with %d pending", failure, len(all.pending))
		}
	})
}
