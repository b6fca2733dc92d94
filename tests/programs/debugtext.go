// Debugtext writes each of Go's profiles twice: as NAME.txt with debug=1, and as NAME.pb.gz.
package main

import (
	"bytes"
	"context"
	"log"
	"os"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"time"
)

const mutexFraction = 3

var kept [][]byte

//go:noinline
func keep(count int) {
	kept = make([][]byte, count)
	for i := range kept {
		kept[i] = make([]byte, 1<<20)
	}
}

//go:noinline
func idle(never chan int) {
	<-never
}

func awaitWaiters(state string, count int) {
	for {
		var dump bytes.Buffer
		pprof.Lookup("goroutine").WriteTo(&dump, 2)
		if strings.Count(dump.String(), state) >= count {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

//go:noinline
func contend() {
	var lock sync.Mutex
	done := make(chan int)
	lock.Lock()
	go func() {
		lock.Lock()
		lock.Unlock()
		close(done)
	}()
	awaitWaiters("sync.(*Mutex).lockSlow", 1)
	time.Sleep(time.Millisecond)
	lock.Unlock()
	<-done
}

// The text does not say whether Go has multiplied by the fraction; only a count that is no multiple shows
// that it has not.
func countsAreMultiples() bool {
	records := make([]runtime.BlockProfileRecord, 100)
	count, _ := runtime.MutexProfile(records)
	for _, record := range records[:count] {
		if record.Count%mutexFraction != 0 {
			return false
		}
	}
	return true
}

func write(name, suffix string, debug int) {
	var text bytes.Buffer
	pprof.Lookup(name).WriteTo(&text, debug)
	if err := os.WriteFile(name+suffix, text.Bytes(), 0o600); err != nil {
		log.Fatal(err)
	}
}

func main() {
	runtime.MemProfileRate = 4096
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(mutexFraction)
	keep(8)
	for i := 0; i < 60 || (i < 200 && countsAreMultiples()); i++ {
		contend()
	}
	runtime.SetBlockProfileRate(0)
	pprof.Do(context.Background(), pprof.Labels("tenant", "a \"b\"\té"), func(context.Context) {
		for i := 0; i < 5; i++ {
			go idle(make(chan int))
		}
	})
	awaitWaiters("[chan receive", 5)
	runtime.GC()
	runtime.GC()
	for _, name := range []string{"heap", "goroutine", "threadcreate", "mutex", "block"} {
		write(name, ".txt", 1)
		write(name, ".pb.gz", 0)
	}
}
