# Spends its time in spin().
import time


def spin(laps):
    total = 0
    for lap in range(laps):
        total = (total * 31 + lap) % 1000003  # hot
    return total


def drive():
    until = time.process_time() + 1
    while time.process_time() < until:
        spin(200000)


drive()
