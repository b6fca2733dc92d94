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
	"time"
)

var (
	lock sync.Mutex
	kept [][]byte
	sum  uint64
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

	listener, err := net.Listen("tcp", os.Args[1])
	check(err)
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
	fmt.Println(listener.Addr())
	go (&http.Server{ErrorLog: log.New(io.Discard, "", 0)}).Serve(listener)
	io.Copy(io.Discard, os.Stdin)
}
