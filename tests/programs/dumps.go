// Parks goroutines in known ways, and then dumps them as its argument says: debug2, panic or quit.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"syscall"
	"time"
)

var never = make(chan int)
var held sync.Mutex

func inlined() { <-never }

//go:noinline
func receiver() { inlined() }

//go:noinline
func sender[T any](to chan T, value T) { to <- value }

//go:noinline
func locker() { held.Lock() }

//go:noinline
func deep(levels int) {
	if levels == 0 {
		time.Sleep(time.Hour)
		return
	}
	deep(levels - 1)
}

func allParked() bool {
	text := make([]byte, 1<<20)
	return !strings.Contains(string(text[:runtime.Stack(text, true)]), "[runnable")
}

func main() {
	runtime.GOMAXPROCS(1)
	held.Lock()
	pprof.Do(context.Background(), pprof.Labels("job", "a job", "queue", "slow"), func(context.Context) {
		for i := 0; i < 5; i++ {
			go receiver()
		}
	})
	for i := 0; i < 3; i++ {
		go sender(make(chan string), "x")
	}
	go locker()
	go locker()
	go deep(300)
	for !allParked() {
		runtime.Gosched()
	}
	switch os.Args[1] {
	case "debug2":
		pprof.Lookup("goroutine").WriteTo(os.Stderr, 2)
	case "panic":
		panic("on purpose")
	case "quit":
		syscall.Kill(os.Getpid(), syscall.SIGQUIT)
		time.Sleep(time.Hour)
	}
}
