// Writes a CPU profile in which Go names its own code, and leaves the addresses of C code unnamed.
package main

/*
#include <stdint.h>
#include <time.h>
#include <ucontext.h>

static inline unsigned stir(unsigned value) { return value * 2654435761U ^ value / 1000003; }

__attribute__((noinline)) unsigned churn_in_c(unsigned value)
{
	for (unsigned i = 0; i < 1000000; i++)
		value = stir(value + i);
	return value;
}

struct traceback { uintptr_t context; ucontext_t *signal; uintptr_t *addresses; uintptr_t room; };

void trace_leaf(void *argument)
{
	struct traceback *traceback = argument;
	traceback->addresses[0] = traceback->addresses[1] = 0;
	if (traceback->signal)
#ifdef __aarch64__
		traceback->addresses[0] = traceback->signal->uc_mcontext.pc;
#else
		traceback->addresses[0] = traceback->signal->uc_mcontext.gregs[16]; // rip
#endif
}
*/
import "C"

import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

func stir(value uint32) uint32 { return value*2654435761 ^ value/1000003 }

//go:noinline
func churnInGo(value uint32) uint32 {
	for i := uint32(0); i < 1000000; i++ {
		value = stir(value + i)
	}
	return value
}

func spent() time.Duration { return time.Duration(C.clock()) * time.Microsecond }

func main() {
	runtime.SetCgoTraceback(0, C.trace_leaf, nil, nil)
	if err := pprof.StartCPUProfile(os.Stdout); err != nil {
		panic(err)
	}
	// One after the other: taking turns could fall in step with the sampling, and hide one of them.
	value := uint32(1)
	for end := spent() + 300*time.Millisecond; spent() < end; {
		value = uint32(C.churn_in_c(C.uint(value)))
	}
	for end := spent() + 300*time.Millisecond; spent() < end; {
		value = churnInGo(value)
	}
	pprof.StopCPUProfile()
}
