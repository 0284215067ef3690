package server

import (
	"os"
	"runtime"
	"sync"
)

// ballast is never touched, so it is never resident. It stops a heap of a few megabytes from being collected dozens of
// times a second under load, without multiplying a large one as a higher GOGC would.
var ballast []byte //nolint:unused // being held is its use

// tuneRuntime suits the process to serving, except where the operator has chosen.
var tuneRuntime = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
	// The goroutine that waits for the disk keeps its processor for much of the wait.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
	}
})
