# Fails where ptui's flat, cum, calls or edges differ from those of pstats, and prints how many functions agree.
import json
import pstats
import subprocess
import sys


def report(*options):
    return json.loads(subprocess.check_output(["ptui", "--json", "--trim=false", *options, sys.argv[1]]))


stats = {key: row for key, row in pstats.Stats(sys.argv[1]).stats.items()}
names = [key[2] for key in stats]
unique = {key: key[2] for key in stats if names.count(key[2]) == 1 and key[0] != "~" and key[2][0] != "<"}
rows = {row["name"]: row for row in report("--peek=.")["functions"]}
calls = {row["name"]: row["flat"] for row in report("--top", "--sample_index=calls")["rows"]}
for key, name in unique.items():
    _, count, flat, cum, callers = stats[key]
    row = rows[name]
    edges = {edge["name"]: edge["value"] for edge in row["callers"]}
    pairs = [(flat, row["flat"]), (cum, row["cum"])]
    pairs += [(min(edge[3], cum), edges.get(unique[by], 0)) for by, edge in callers.items() if by in unique and by != key]
    if calls[name] != count or any(abs(theirs * 1e9 - ours) > 200 for theirs, ours in pairs):
        sys.exit("%s: %d calls against %d, %s" % (name, count, calls[name], pairs))
print(len(unique))
