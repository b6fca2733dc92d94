// Calls that Go inlines two deep.
package main

import "os"

func stir(value int) int {
	return (value ^ value>>7) * 40503
}

func stirTwice(value int) int {
	return stir(stir(value) + 1)
}

//go:noinline
func work(count int) (sum int) {
	for i := 0; i < count; i++ {
		sum += stirTwice(sum + i)
	}
	return sum
}

func main() {
	os.Exit(work(len(os.Args)))
}
