// Spends its time in spin() and its memory in hoard().
function spin(laps) {
    let sum = 0;
    for (let lap = 0; lap < laps; lap++) sum = (sum * 31 + lap) % 1000003; // hot
    return sum;
}

function hoard(kept) {
    for (let i = 0; i < 300; i++) kept.push(new Array(10000).fill(i));
}

function drive() {
    let sum = 0;
    const until = process.cpuUsage().user + 600000;
    while (process.cpuUsage().user < until) sum += spin(3000000);
    return sum;
}

globalThis.hoard = hoard; // V8 forgets the file of a script that is collected
globalThis.kept = [];
if (process.argv[2] === "memory") hoard(globalThis.kept);
else drive();
