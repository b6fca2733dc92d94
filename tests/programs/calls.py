# Shared helpers, recursion and a cycle, for a profiler that counts calls.
import json
import re


def helper(laps):
    return sum(lap * lap for lap in range(laps))


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def ping(n):
    return helper(300) + (pong(n - 1) if n else 0)


def pong(n):
    return helper(100) + ping(n)


def light():
    return helper(1000) + pong(3)


def heavy():
    return helper(30000) + fib(15) + ping(20)


def main():
    for i in range(5):
        light()
        heavy()
        re.compile("(a|b(c|d)*)+%d" % i)
        json.dumps({"a": [1, {"b": [i]}]}, indent=1)


main()
