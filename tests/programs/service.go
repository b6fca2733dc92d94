// A service with net/http/pprof that misbehaves on request. It listens at its first argument, prints the
// address, and ends when standard input does. With a certificate and a key it speaks TLS, and with a
// further certificate it demands that one of its clients.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

var (
	lock sync.Mutex
	room [64][]byte
	kept = room[:0] // If it had to grow, that might be sampled as 512 KiB of the leak.
	sum  uint64
	down atomic.Bool
)

// burn uses a core for three seconds.
//
//go:noinline
func burn() {
	for end := time.Now().Add(3 * time.Second); time.Now().Before(end); {
		for i := uint64(0); i < 1e6; i++ {
			sum = sum*31 + i
		}
	}
}

//go:noinline
func contend(group *sync.WaitGroup) {
	for i := 0; i < 5; i++ {
		lock.Lock()
		time.Sleep(2 * time.Millisecond)
		lock.Unlock()
	}
	group.Done()
}

//go:noinline
func block() {
	<-time.After(100 * time.Millisecond)
}

// leak keeps 8 MiB more.
//
//go:noinline
func leak() {
	lock.Lock()
	defer lock.Unlock()
	kept = append(kept, make([]byte, 8<<20))
}

func on(path string, act func()) {
	http.HandleFunc(path, func(http.ResponseWriter, *http.Request) { act() })
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A restarted service finds its socket here.
const inheritedSocket = 100

// restart replaces the process but keeps the socket open, so that nobody else can take the port.
// Whatever connects after the reply reaches the new process.
func restart(listener net.Listener, reply http.ResponseWriter) {
	socket, err := listener.(*net.TCPListener).SyscallConn()
	check(err)
	check(socket.Control(func(own uintptr) { check(syscall.Dup3(int(own), inheritedSocket, 0)) }))
	check(listener.Close())
	reply.Header().Set("Content-Length", "0")
	reply.Header().Set("Connection", "close")
	reply.(http.Flusher).Flush()
	check(syscall.Exec(os.Args[0], os.Args, append(os.Environ(), "SERVICE_RESTARTED=1")))
}

func serve(reply http.ResponseWriter, request *http.Request) {
	if down.Load() && request.URL.Path != "/restart" {
		http.Error(reply, "out of order", http.StatusServiceUnavailable)
	} else {
		http.DefaultServeMux.ServeHTTP(reply, request)
	}
}

func listen() net.Listener {
	if os.Getenv("SERVICE_RESTARTED") != "" {
		socket := os.NewFile(inheritedSocket, "socket")
		defer socket.Close()
		listener, err := net.FileListener(socket)
		check(err)
		return listener
	}
	listener, err := net.Listen("tcp", os.Args[1])
	check(err)
	fmt.Println(listener.Addr())
	return listener
}

func main() {
	runtime.SetMutexProfileFraction(1)
	runtime.SetBlockProfileRate(1)
	on("/burn", func() { go burn() })
	on("/block", block)
	on("/occupy", func() { check(pprof.StartCPUProfile(io.Discard)) })
	on("/leak", func() {
		leak()
		runtime.GC() // The heap profile lags by up to two collections.
		runtime.GC()
	})
	on("/contend", func() {
		var group sync.WaitGroup
		group.Add(4)
		for i := 0; i < 4; i++ {
			go contend(&group)
		}
		group.Wait()
	})

	listener := listen()
	on("/fail", func() { down.Store(true) })
	http.HandleFunc("/restart", func(reply http.ResponseWriter, _ *http.Request) { restart(listener, reply) })
	if len(os.Args) > 3 {
		pair, err := tls.LoadX509KeyPair(os.Args[2], os.Args[3])
		check(err)
		config := &tls.Config{Certificates: []tls.Certificate{pair}}
		if len(os.Args) > 4 {
			client, err := os.ReadFile(os.Args[4])
			check(err)
			config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
			config.ClientCAs.AppendCertsFromPEM(client)
		}
		listener = tls.NewListener(listener, config)
	}
	go (&http.Server{Handler: http.HandlerFunc(serve), ErrorLog: log.New(io.Discard, "", 0)}).Serve(listener)
	io.Copy(io.Discard, os.Stdin)
}
