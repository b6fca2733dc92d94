// Writes an execution trace of known waits to standard output.
//
//	traced known       one goroutine for each kind of wait, in a task and regions, with the CPU profiler on
//	traced flight      the same, as the flight recorder keeps it (see traced_flight.go)
//	traced long        a sleep every 50 ms for 2.2 s, which makes three generations
//	traced busy N      N requests to a pool of workers, each with a goroutine of its own
package main

import (
	"context"
	"io"
	"net"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const pause = 20 * time.Millisecond

var sink int

// The flight recorder is not in every release, so another file sets this.
var recordFlight func(work func())

//go:noinline
func spin(length time.Duration) {
	for start := time.Now(); time.Since(start) < length; {
		for i := 0; i < 100000; i++ {
			sink += i
		}
	}
}

func sleeper(ctx context.Context, done chan<- bool) {
	trace.WithRegion(ctx, "nap", func() { time.Sleep(5 * pause) })
	done <- true
}

func receiver(values <-chan int, done chan<- bool) {
	for range values {
	}
	done <- true
}

func locker(lock *sync.Mutex, done chan<- bool) {
	lock.Lock()
	done <- true
}

func reader(connection net.Conn, done chan<- bool) {
	connection.Read(make([]byte, 1))
	done <- true
}

func caller(done chan<- bool) {
	length := syscall.NsecToTimespec(int64(pause))
	for syscall.Nanosleep(&length, &length) == syscall.EINTR {
	}
	done <- true
}

func spinner(ctx context.Context, done chan<- bool) {
	trace.WithRegion(ctx, "compute", func() { spin(10 * pause) })
	done <- true
}

func forgotten(ready chan<- bool) {
	ready <- true
	<-make(chan bool)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func known() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	client, err := net.Dial("tcp", listener.Addr().String())
	check(err)
	server, err := listener.Accept()
	check(err)

	done, values := make(chan bool, 6), make(chan int)
	var lock sync.Mutex
	lock.Lock()
	go receiver(values, done)
	go locker(&lock, done)
	go reader(server, done)
	go caller(done)
	for i := 0; i < 3; i++ {
		time.Sleep(pause)
		values <- i
	}
	time.Sleep(pause)
	close(values)
	lock.Unlock()
	client.Write([]byte{0})
	runtime.GC()

	ctx, task := trace.NewTask(context.Background(), "job")
	go sleeper(ctx, done)
	for i := 0; i < 5; i++ {
		<-done
	}
	go spinner(ctx, done)
	<-done
	task.End()
}

func long() {
	for i := 0; i < 44; i++ {
		<-time.After(50 * time.Millisecond)
	}
}

func worker(jobs <-chan chan int, lock *sync.Mutex, file *os.File) {
	for reply := range jobs {
		lock.Lock()
		sink++
		lock.Unlock()
		file.Write(make([]byte, 300))
		reply <- 1
	}
}

func request(jobs chan<- chan int, slots <-chan bool, group *sync.WaitGroup) {
	defer trace.StartRegion(context.Background(), "request").End()
	reply := make(chan int)
	for i := 0; i < 4; i++ {
		jobs <- reply
		<-reply
	}
	<-slots
	group.Done()
}

func busy(requests int) {
	file, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	check(err)
	jobs, slots := make(chan chan int), make(chan bool, 64)
	var lock sync.Mutex
	var group sync.WaitGroup
	for i := 0; i < 16; i++ {
		go worker(jobs, &lock, file)
	}
	for i := 0; i < requests; i++ {
		slots <- true
		group.Add(1)
		go request(jobs, slots, &group)
	}
	group.Wait()
}

func main() {
	ready := make(chan bool, 1)
	go forgotten(ready)
	<-ready
	time.Sleep(pause)
	if os.Args[1] == "flight" {
		recordFlight(known)
		return
	}
	check(trace.Start(os.Stdout))
	defer trace.Stop()
	switch os.Args[1] {
	case "known":
		check(pprof.StartCPUProfile(io.Discard))
		known()
	case "long":
		long()
	case "busy":
		requests, err := strconv.Atoi(os.Args[2])
		check(err)
		busy(requests)
	}
}
