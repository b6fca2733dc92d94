// Record writes a CPU profile and a heap profile of a known piece of recursive work.
package main

import (
	"log"
	"os"
	"runtime"
	"runtime/pprof"
)

var kept [][]byte

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

//go:noinline
func keep(count int) {
	for i := 0; i < count; i++ {
		kept = append(kept, make([]byte, 1<<20))
	}
}

func create(name string) *os.File {
	file, err := os.Create(name)
	if err != nil {
		log.Fatal(err)
	}
	return file
}

func main() {
	runtime.MemProfileRate = 1
	pprof.StartCPUProfile(create("cpu.pb.gz"))
	fib(41)
	pprof.StopCPUProfile()
	keep(8)
	runtime.GC()
	pprof.WriteHeapProfile(create("heap.pb.gz"))
}
