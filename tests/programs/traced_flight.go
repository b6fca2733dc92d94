// The part of traced.go that needs Go 1.25.
package main

import (
	"os"
	"runtime/trace"
)

func init() {
	recordFlight = func(work func()) {
		recorder := trace.NewFlightRecorder(trace.FlightRecorderConfig{})
		check(recorder.Start())
		work()
		_, err := recorder.WriteTo(os.Stdout)
		check(err)
	}
}
